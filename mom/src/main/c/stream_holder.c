// The stream holder keeps the node's end of one stream. It buffers no more than one block of data in each direction, so
// a slow reader slows its writer. It runs outside the job and outlives the mom. The mom connects once for each
// operation, through StreamHolderClient.java. "read AFTER 0" is answered by "out NUMBER" or "err NUMBER" and the data,
// by "exit NUMBER STATUS MORE", or by "failed" and the reason. "write NUMBER SIZE", with the data after that line, is
// answered by "done" or "again". "resize COLUMNS ROWS", "close 0 0" and "ping 0 0" are answered by "done".
#include "shepherd.h"

#include <inttypes.h>
#include <poll.h>
#include <pty.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#define BLOCK_BYTES (64 << 10)
#define POLL_TIMEOUT_MILLIS 5000
#define IDLE_TIMEOUT_AFTER_RUN_MILLIS 60000
#define CONSOLE_IDLE_TIMEOUT_MILLIS 600000

typedef struct {
    int64_t number;
    char bytes[BLOCK_BYTES];
    size_t size;
} DataBlock;

typedef struct {
    Fields stream;
    Fields report; // Fields reported about the source: session, code, failure.
    int in, out[2], reports, terminal;
    int reader, writer; // The connections of the pending read and write requests.
    const char *written;
    DataBlock input, output;
    size_t input_taken;
    char *reply_header; // The output block's header, until the block is acknowledged.
    bool has_exited, has_ended;
    int drained_count; // How many of out have been drained since the source exited.
    int turn;
    int64_t last_request_at;
} StreamHolder;

static void close_and_reset(int *fd) {
    close(*fd);
    *fd = -1;
}

static void answer(int *mom, const char *reply_header, const char *bytes, size_t size) {
    if (*mom >= 0 && dprintf(*mom, "%s\n", reply_header) > 0) {
        send(*mom, bytes, size, 0);
    }
    close_and_reset(mom);
}

static struct winsize window(int64_t columns, int64_t rows) {
    return (struct winsize){.ws_col = max64(0, min64(columns, USHRT_MAX)), .ws_row = max64(0, min64(rows, USHRT_MAX))};
}

static bool make_terminal(StreamHolder *stream_holder, const Fields *order, StreamFds *ends) {
    struct winsize size =
        window(field_number(&stream_holder->stream, "columns", 0), field_number(&stream_holder->stream, "rows", 0));
    char *failure;
    const struct passwd *owner = owner_find(order, &failure);
    if (!owner || openpty(&stream_holder->terminal, &ends->in, NULL, NULL, &size) != 0) {
        return false;
    }
    stream_holder->in = dup(stream_holder->terminal);
    stream_holder->out[0] = dup(stream_holder->terminal);
    ends->out = dup(ends->in);
    ends->err = dup(ends->in);
    return fchown(ends->in, owner->pw_uid, -1) == 0;
}

static bool make_pipe(int *reading, int *writing) {
    int ends[2] = {-1, -1};
    bool made = pipe(ends) == 0;
    *reading = ends[0];
    *writing = ends[1];
    return made;
}

static bool start_source(StreamHolder *stream_holder, int stream_file) {
    Fields order = {0};
    StreamFds ends = {.order = stream_file};
    int pair[2];
    // Leave the stream's directory first. If the run is gone, the stream's order file could be mistaken for the run's.
    if (chdir("/") != 0 || chdir(field(&stream_holder->stream, "run")) != 0 ||
        !(fields_load(&order, ORDER_FILE) || fields_load(&order, TAKEN_FILE)) ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0) {
        return false;
    }
    bool made = field(&stream_holder->stream, "columns")
                    ? make_terminal(stream_holder, &order, &ends)
                    : make_pipe(&ends.in, &stream_holder->in) && make_pipe(&stream_holder->out[0], &ends.out) &&
                          make_pipe(&stream_holder->out[1], &ends.err);
    ends.report = pair[1];
    pid_t self = getpid();
    pid_t child = made ? fork() : -1;
    if (child == 0) {
        source_run(&stream_holder->stream, &order, ends, self);
    }
    if (child < 0) {
        return false;
    }
    stream_fds_close(ends);
    close(ends.report);
    stream_holder->reports = pair[0];
    int mine[] = {stream_holder->in, stream_holder->out[0], stream_holder->out[1], stream_holder->reports};
    for (size_t i = 0; i < sizeof mine / sizeof *mine; i++) {
        fcntl(mine[i], F_SETFL, O_NONBLOCK);
    }
    return true;
}

// One block is large enough to drain a pipe. A terminal returns less with each read, and EIO at its end.
static bool read_output_block(StreamHolder *stream_holder, int which) {
    DataBlock *block = &stream_holder->output;
    block->size = 0;
    while (stream_holder->out[which] >= 0 && block->size < BLOCK_BYTES) {
        ssize_t size = read(stream_holder->out[which], block->bytes + block->size, BLOCK_BYTES - block->size);
        if (size > 0) {
            block->size += size;
        } else if (size < 0 && errno == EAGAIN) {
            break;
        } else {
            close_and_reset(&stream_holder->out[which]);
        }
    }
    if (block->size > 0) {
        stream_holder->reply_header = format("%s %" PRId64, which ? "err" : "out", ++block->number);
    }
    return block->size > 0;
}

static bool is_drained(const StreamHolder *stream_holder) {
    return stream_holder->out[0] < 0 && stream_holder->out[1] < 0;
}

static void make_exit_block(StreamHolder *stream_holder) {
    const char *failure = field(&stream_holder->report, "failure");
    if (!failure && field(&stream_holder->stream, "task") && !field(&stream_holder->report, "code")) {
        failure = "the job has ended there";
    }
    DataBlock *block = &stream_holder->output;
    block->number++;
    block->size = failure ? min64(snprintf(block->bytes, BLOCK_BYTES, "%s", failure), BLOCK_BYTES - 1) : 0;
    stream_holder->has_exited = true;
    stream_holder->has_ended = failure || is_drained(stream_holder);
    stream_holder->reply_header =
        failure ? format("failed")
                : format("exit %" PRId64 " %" PRId64 " %d", block->number,
                         field_number(&stream_holder->report, "code", 0), !stream_holder->has_ended);
}

// The exit status is sent after all the output that was written before the exit, however much other processes go on
// writing.
static void next_output_block(StreamHolder *stream_holder) {
    if (stream_holder->reports < 0 && !stream_holder->has_exited) {
        while (stream_holder->drained_count < 2) {
            if (read_output_block(stream_holder, stream_holder->drained_count++)) {
                return;
            }
        }
        make_exit_block(stream_holder);
        return;
    }
    stream_holder->turn = !stream_holder->turn;
    if (!read_output_block(stream_holder, stream_holder->turn) &&
        !read_output_block(stream_holder, !stream_holder->turn) && stream_holder->has_exited &&
        is_drained(stream_holder)) {
        make_exit_block(stream_holder);
    }
}

static void serve_reader(StreamHolder *stream_holder) {
    if (stream_holder->reader >= 0 && !stream_holder->reply_header) {
        next_output_block(stream_holder);
    }
    if (stream_holder->reply_header) {
        answer(&stream_holder->reader, stream_holder->reply_header, stream_holder->output.bytes,
               stream_holder->output.size);
    }
}

// Writes pending input to the source. Input that nobody will read is dropped.
static void serve_writer(StreamHolder *stream_holder) {
    DataBlock *block = &stream_holder->input;
    if (stream_holder->input_taken < block->size) {
        ssize_t size = write(stream_holder->in, block->bytes + stream_holder->input_taken,
                             block->size - stream_holder->input_taken);
        stream_holder->input_taken = size >= 0         ? stream_holder->input_taken + size
                                     : errno == EAGAIN ? stream_holder->input_taken
                                                       : block->size;
    }
    if (stream_holder->input_taken == block->size) {
        answer(&stream_holder->writer, stream_holder->written, "", 0);
    }
}

static void accept_input_block(StreamHolder *stream_holder, FILE *request, int64_t number, size_t size) {
    DataBlock *block = &stream_holder->input;
    char bytes[BLOCK_BYTES];
    bool is_whole = size <= BLOCK_BYTES && fread(bytes, 1, size, request) == size;
    if (is_whole && number > block->number && stream_holder->input_taken == block->size) {
        memcpy(block->bytes, bytes, size);
        block->number = number;
        block->size = size;
        stream_holder->input_taken = 0;
        if (size == 0) {
            close_and_reset(&stream_holder->in);
        }
    }
    stream_holder->written = number > block->number ? "again" : "done";
}

static void park_request(int *place, int *mom) {
    close_and_reset(place);
    *place = *mom;
    *mom = -1;
}

// Handles one request from the mom. Returns whether the stream stays open.
static bool handle_event(StreamHolder *stream_holder, int mom) {
    FILE *request = fdopen(dup(mom), "r");
    char verb[8] = "";
    int64_t first = 0, second = 0;
    if (!request || fscanf(request, "%7s %" SCNd64 " %" SCNd64 "%*c", verb, &first, &second) != 3) {
        close_and_reset(&mom);
    } else if (strcmp(verb, "read") == 0) {
        if (first >= stream_holder->output.number && !stream_holder->has_ended) {
            free(stream_holder->reply_header);
            stream_holder->reply_header = NULL;
        }
        park_request(&stream_holder->reader, &mom);
    } else if (strcmp(verb, "write") == 0) {
        accept_input_block(stream_holder, request, first, second);
        park_request(&stream_holder->writer, &mom);
    } else if (strcmp(verb, "resize") == 0) {
        struct winsize size = window(first, second);
        ioctl(stream_holder->terminal, TIOCSWINSZ, &size);
    }
    if (request) {
        fclose(request);
    }
    answer(&mom, "done", "", 0);
    stream_holder->last_request_at = now();
    return strcmp(verb, "close") != 0;
}

// A task waits for its client as long as the job runs. An interactive job is useless without its qsub, so its stream
// has an idle timeout.
static bool has_timed_out(const StreamHolder *stream_holder) {
    bool is_console = !field(&stream_holder->stream, "task") && !field(&stream_holder->stream, "file");
    int64_t idle_millis = now() - stream_holder->last_request_at;
    return (is_console && idle_millis > CONSOLE_IDLE_TIMEOUT_MILLIS) ||
           (idle_millis > IDLE_TIMEOUT_AFTER_RUN_MILLIS && !run_is_live());
}

static void serve(StreamHolder *stream_holder, int listener, int signals) {
    while (!has_timed_out(stream_holder)) {
        bool wants_output = stream_holder->reader >= 0;
        struct pollfd events[] = {
            {.fd = signals, .events = POLLIN},
            {.fd = listener, .events = POLLIN},
            {.fd = stream_holder->reports, .events = POLLIN},
            {.fd = stream_holder->input_taken < stream_holder->input.size ? stream_holder->in : -1, .events = POLLOUT},
            {.fd = wants_output ? stream_holder->out[0] : -1, .events = POLLIN},
            {.fd = wants_output ? stream_holder->out[1] : -1, .events = POLLIN}};
        poll(events, sizeof events / sizeof *events, POLL_TIMEOUT_MILLIS);
        if (events[2].revents && fields_read(&stream_holder->report, stream_holder->reports)) {
            close_and_reset(&stream_holder->reports);
        }
        if (events[0].revents || (events[1].revents && !handle_event(stream_holder, accept(listener, NULL, NULL)))) {
            return;
        }
        if (events[3].revents &
            POLLHUP) { // A terminal whose other end is closed accepts no input but reports no error.
            stream_holder->input_taken = stream_holder->input.size;
        }
        serve_writer(stream_holder);
        serve_reader(stream_holder);
    }
}

// Sends the task SIGHUP, as a dropped connection would. For an interactive job, closing the terminal has the same
// effect.
static void hang_up(const StreamHolder *stream_holder) {
    pid_t session = field_number(&stream_holder->report, "session", 0);
    if (session > 1 && stream_holder->reports >= 0) {
        kill(-session, SIGHUP);
    }
}

static int watch_sigterm(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

// If several holders are started for one stream, the first binds the socket and the others exit.
int stream_holder_run(const char *directory) {
    static StreamHolder stream_holder = {
        .in = -1, .out = {-1, -1}, .reports = -1, .terminal = -1, .reader = -1, .writer = -1};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_IGN);
    int signals = watch_sigterm();
    int listener = directory && shepherd_detach(directory) ? socket_bind_unix(STREAM_HOLDER_SOCKET, SOCK_STREAM) : -1;
    if (listener < 0 || listen(listener, SOMAXCONN) != 0) {
        return 1;
    }
    int stream_file = open(ORDER_FILE, O_RDONLY);
    if (!fields_load(&stream_holder.stream, ORDER_FILE) || !start_source(&stream_holder, stream_file)) {
        fields_add(&stream_holder.report, "failure=%s", errno == ENOENT ? "the job has ended" : strerror(errno));
        make_exit_block(&stream_holder);
    }
    stream_holder.last_request_at = now();
    serve(&stream_holder, listener, signals);
    hang_up(&stream_holder);
    unlink(format("%s/%s", directory, ORDER_FILE));
    unlink(format("%s/%s", directory, STREAM_HOLDER_SOCKET));
    return rmdir(directory);
}
