// Holds the node's end of one stream, with at most one piece of data each way, so a slow reader slows its writer. It is
// outside the job and outlives the mom. The mom connects for each move, and Keepers.java is that end:
//
//   read AFTER 0          out NUMBER, err NUMBER (then data), exit NUMBER STATUS MORE, or failed (then why)
//   write NUMBER SIZE     done or again; the data follows the request's line
//   resize COLUMNS ROWS, close 0 0, ping 0 0      done
#include "shepherd.h"

#include <inttypes.h>
#include <poll.h>
#include <pty.h>
#include <sys/signalfd.h>
#include <sys/socket.h>

#define PIECE_BYTES (64 << 10)
#define LOOK_MILLIS 5000
#define AFTER_RUN_MILLIS 60000
#define CONSOLE_SILENCE_MILLIS 600000

typedef struct {
    int64_t number;
    char bytes[PIECE_BYTES];
    size_t size;
} Piece;

typedef struct {
    Fields stream;
    Fields report; // What has been said of the source: session, code, failure.
    int in, out[2], reports, terminal;
    int reader, writer; // The moves that wait.
    const char *written;
    Piece input, output;
    size_t input_taken;
    char *heading; // Of the output, while it has not been given up.
    bool has_exited, has_ended;
    int emptied; // How many of out have been, since the source exited.
    int turn;
    int64_t heard_at;
} Keeper;

static void shut(int *fd) {
    close(*fd);
    *fd = -1;
}

static void answer(int *mom, const char *heading, const char *bytes, size_t size) {
    if (*mom >= 0 && dprintf(*mom, "%s\n", heading) > 0) {
        send(*mom, bytes, size, 0);
    }
    shut(mom);
}

static struct winsize window(int64_t columns, int64_t rows) {
    return (struct winsize){.ws_col = most(0, least(columns, USHRT_MAX)), .ws_row = most(0, least(rows, USHRT_MAX))};
}

static bool make_terminal(Keeper *keeper, const Fields *order, Ends *ends) {
    struct winsize size = window(field_number(&keeper->stream, "columns", 0), field_number(&keeper->stream, "rows", 0));
    char *failure;
    const struct passwd *owner = owner_find(order, &failure);
    if (!owner || openpty(&keeper->terminal, &ends->in, NULL, NULL, &size) != 0) {
        return false;
    }
    keeper->in = dup(keeper->terminal);
    keeper->out[0] = dup(keeper->terminal);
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

static bool start_source(Keeper *keeper, int stream_file) {
    Fields order = {0};
    Ends ends = {.order = stream_file};
    int pair[2];
    // If the run has gone, the stream's own order must not be taken for the run's.
    if (chdir("/") != 0 || chdir(field(&keeper->stream, "run")) != 0 ||
        !(fields_load(&order, ORDER_FILE) || fields_load(&order, TAKEN_FILE)) ||
        socketpair(AF_UNIX, SOCK_STREAM, 0, pair) != 0) {
        return false;
    }
    bool made = field(&keeper->stream, "columns")
                    ? make_terminal(keeper, &order, &ends)
                    : make_pipe(&ends.in, &keeper->in) && make_pipe(&keeper->out[0], &ends.out) &&
                          make_pipe(&keeper->out[1], &ends.err);
    ends.report = pair[1];
    pid_t self = getpid();
    pid_t child = made ? fork() : -1;
    if (child == 0) {
        source_run(&keeper->stream, &order, ends, self);
    }
    if (child < 0) {
        return false;
    }
    handover_release(ends);
    close(ends.report);
    keeper->reports = pair[0];
    int mine[] = {keeper->in, keeper->out[0], keeper->out[1], keeper->reports};
    for (size_t i = 0; i < sizeof mine / sizeof *mine; i++) {
        fcntl(mine[i], F_SETFL, O_NONBLOCK);
    }
    return true;
}

// One piece empties a pipe. A terminal gives less at a time, and EIO at its end.
static bool take_output(Keeper *keeper, int which) {
    Piece *piece = &keeper->output;
    piece->size = 0;
    while (keeper->out[which] >= 0 && piece->size < PIECE_BYTES) {
        ssize_t size = read(keeper->out[which], piece->bytes + piece->size, PIECE_BYTES - piece->size);
        if (size > 0) {
            piece->size += size;
        } else if (size < 0 && errno == EAGAIN) {
            break;
        } else {
            shut(&keeper->out[which]);
        }
    }
    if (piece->size > 0) {
        keeper->heading = format("%s %" PRId64, which ? "err" : "out", ++piece->number);
    }
    return piece->size > 0;
}

static bool is_drained(const Keeper *keeper) {
    return keeper->out[0] < 0 && keeper->out[1] < 0;
}

static void take_exit(Keeper *keeper) {
    const char *failure = field(&keeper->report, "failure");
    if (!failure && field(&keeper->stream, "task") && !field(&keeper->report, "code")) {
        failure = "the job has ended there";
    }
    Piece *piece = &keeper->output;
    piece->number++;
    piece->size = failure ? least(snprintf(piece->bytes, PIECE_BYTES, "%s", failure), PIECE_BYTES - 1) : 0;
    keeper->has_exited = true;
    keeper->has_ended = failure || is_drained(keeper);
    keeper->heading = failure ? format("failed")
                              : format("exit %" PRId64 " %" PRId64 " %d", piece->number,
                                       field_number(&keeper->report, "code", 0), !keeper->has_ended);
}

// The exit comes after all that was written before it, however much other processes go on writing.
static void take_piece(Keeper *keeper) {
    if (keeper->reports < 0 && !keeper->has_exited) {
        while (keeper->emptied < 2) {
            if (take_output(keeper, keeper->emptied++)) {
                return;
            }
        }
        take_exit(keeper);
        return;
    }
    keeper->turn = !keeper->turn;
    if (!take_output(keeper, keeper->turn) && !take_output(keeper, !keeper->turn) && keeper->has_exited &&
        is_drained(keeper)) {
        take_exit(keeper);
    }
}

static void serve_reader(Keeper *keeper) {
    if (keeper->reader >= 0 && !keeper->heading) {
        take_piece(keeper);
    }
    if (keeper->heading) {
        answer(&keeper->reader, keeper->heading, keeper->output.bytes, keeper->output.size);
    }
}

// Input that nobody will read is dropped.
static void serve_writer(Keeper *keeper) {
    Piece *piece = &keeper->input;
    if (keeper->input_taken < piece->size) {
        ssize_t size = write(keeper->in, piece->bytes + keeper->input_taken, piece->size - keeper->input_taken);
        keeper->input_taken = size >= 0         ? keeper->input_taken + size
                              : errno == EAGAIN ? keeper->input_taken
                                                : piece->size;
    }
    if (keeper->input_taken == piece->size) {
        answer(&keeper->writer, keeper->written, "", 0);
    }
}

static void take_input(Keeper *keeper, FILE *request, int64_t number, size_t size) {
    Piece *piece = &keeper->input;
    char bytes[PIECE_BYTES];
    bool is_whole = size <= PIECE_BYTES && fread(bytes, 1, size, request) == size;
    if (is_whole && number > piece->number && keeper->input_taken == piece->size) {
        memcpy(piece->bytes, bytes, size);
        piece->number = number;
        piece->size = size;
        keeper->input_taken = 0;
        if (size == 0) {
            shut(&keeper->in);
        }
    }
    keeper->written = number > piece->number ? "again" : "done";
}

static void wait_in(int *place, int *mom) {
    shut(place);
    *place = *mom;
    *mom = -1;
}

// Returns whether the stream stays open.
static bool obey(Keeper *keeper, int mom) {
    FILE *request = fdopen(dup(mom), "r");
    char verb[8] = "";
    int64_t first = 0, second = 0;
    if (!request || fscanf(request, "%7s %" SCNd64 " %" SCNd64 "%*c", verb, &first, &second) != 3) {
        shut(&mom);
    } else if (strcmp(verb, "read") == 0) {
        if (first >= keeper->output.number && !keeper->has_ended) {
            free(keeper->heading);
            keeper->heading = NULL;
        }
        wait_in(&keeper->reader, &mom);
    } else if (strcmp(verb, "write") == 0) {
        take_input(keeper, request, first, second);
        wait_in(&keeper->writer, &mom);
    } else if (strcmp(verb, "resize") == 0) {
        struct winsize size = window(first, second);
        ioctl(keeper->terminal, TIOCSWINSZ, &size);
    }
    if (request) {
        fclose(request);
    }
    answer(&mom, "done", "", 0);
    keeper->heard_at = now();
    return strcmp(verb, "close") != 0;
}

// A task waits for its client as long as the job runs. An interactive job is of no use without its qsub.
static bool is_forsaken(const Keeper *keeper) {
    bool is_console = !field(&keeper->stream, "task") && !field(&keeper->stream, "file");
    int64_t silence = now() - keeper->heard_at;
    return (is_console && silence > CONSOLE_SILENCE_MILLIS) || (silence > AFTER_RUN_MILLIS && !run_is_live());
}

static void serve(Keeper *keeper, int door, int signals) {
    while (!is_forsaken(keeper)) {
        bool wants_output = keeper->reader >= 0;
        struct pollfd events[] = {{.fd = signals, .events = POLLIN},
                                  {.fd = door, .events = POLLIN},
                                  {.fd = keeper->reports, .events = POLLIN},
                                  {.fd = keeper->input_taken < keeper->input.size ? keeper->in : -1, .events = POLLOUT},
                                  {.fd = wants_output ? keeper->out[0] : -1, .events = POLLIN},
                                  {.fd = wants_output ? keeper->out[1] : -1, .events = POLLIN}};
        poll(events, sizeof events / sizeof *events, LOOK_MILLIS);
        if (events[2].revents && fields_read(&keeper->report, keeper->reports)) {
            shut(&keeper->reports);
        }
        if (events[0].revents || (events[1].revents && !obey(keeper, accept(door, NULL, NULL)))) {
            return;
        }
        if (events[3].revents & POLLHUP) { // A terminal that nobody holds takes no more, but gives no error.
            keeper->input_taken = keeper->input.size;
        }
        serve_writer(keeper);
        serve_reader(keeper);
    }
}

// As when a line drops. Closing the terminal does the same for an interactive job.
static void hang_up(const Keeper *keeper) {
    pid_t session = field_number(&keeper->report, "session", 0);
    if (session > 1 && keeper->reports >= 0) {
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

// Of several keepers for one stream, the first takes the socket and the others leave.
int keeper_run(const char *directory) {
    static Keeper keeper = {.in = -1, .out = {-1, -1}, .reports = -1, .terminal = -1, .reader = -1, .writer = -1};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_IGN);
    int signals = watch_sigterm();
    int door = directory && shepherd_detach(directory) ? socket_bound(KEEPER_SOCKET, SOCK_STREAM) : -1;
    if (door < 0 || listen(door, SOMAXCONN) != 0) {
        return 1;
    }
    int stream_file = open(ORDER_FILE, O_RDONLY);
    if (!fields_load(&keeper.stream, ORDER_FILE) || !start_source(&keeper, stream_file)) {
        fields_add(&keeper.report, "failure=%s", errno == ENOENT ? "the job has ended" : strerror(errno));
        take_exit(&keeper);
    }
    keeper.heard_at = now();
    serve(&keeper, door, signals);
    hang_up(&keeper);
    unlink(format("%s/%s", directory, ORDER_FILE));
    unlink(format("%s/%s", directory, KEEPER_SOCKET));
    return rmdir(directory);
}
