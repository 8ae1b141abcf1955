// Appends what a job writes to its output files. The job itself gets only pipes, because "echo >/dev/stderr" reopens
// the descriptor's file and would truncate a regular one. The appender is a child of the shepherd but is not part of
// the job: it is not suspended or killed with the job, so it can write the last lines.
#include "shepherd.h"

#include <poll.h>
#include <sys/socket.h>

#define STREAMS 2
#define BUFFER_BYTES (1 << 20)
#define PARTIAL_LINE_MILLIS 50
#define MAX_OVERFLOW_BYTES (64 << 20)

typedef struct {
    int pipe, file; // The pipe is -1 once it is closed.
    char *bytes;
    size_t size;
    int64_t flush_at;
    bool is_spooled; // The file has been replaced by one in the spool.
    int64_t spooled_bytes;
} Output;

static struct {
    pid_t pid;
    int socket;
} appender;

static void report_write_failure(int report, const Output *output, const char *consequence) {
    const char *cause = strerror(errno);
    char path[PATH_MAX] = {0};
    bool named = readlink(format("/proc/self/fd/%d", output->file), path, sizeof path - 1) > 0;
    dprintf(report, "note=cannot write %s: %s; %s%cundelivered=true%c", named ? path : "the job's output", cause,
            consequence, '\0', '\0');
}

// Sends further output to a file in the spool after a write has failed. That file has a size limit, so that a job that
// has filled one disk cannot fill the spool too. Returns whether writing can continue.
static bool redirect_to_spool(const Fields *order, int report, Output *output) {
    int error = errno;
    char *path = format("%s", field(order, "undelivered"));
    int spooled = output->is_spooled ? -1 : mkstemp(path);
    errno = error;
    report_write_failure(report, output,
                         spooled < 0 ? "the job's further writes failed" : format("the rest is kept in %s", path));
    if (spooled >= 0) {
        close(output->file);
        output->file = spooled;
        output->is_spooled = true;
    }
    return spooled >= 0;
}

static bool is_over_limit(const Output *output) {
    errno = EFBIG;
    return output->spooled_bytes > MAX_OVERFLOW_BYTES;
}

static void close_pipe(Output *output) {
    close(output->pipe);
    output->pipe = -1;
}

static void append(const Fields *order, int report, Output *output, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t more = is_over_limit(output) ? -1 : write(output->file, output->bytes + done, size - done);
        if (more >= 0) {
            done += more;
            output->spooled_bytes += output->is_spooled ? more : 0;
        } else if (!redirect_to_spool(order, report, output)) {
            close_pipe(output);
            done = size = output->size;
        }
    }
    output->size -= size;
    memmove(output->bytes, output->bytes + size, output->size);
    if (size > 0 || output->flush_at == NEVER) {
        output->flush_at = output->size > 0 ? now() + PARTIAL_LINE_MILLIS : NEVER;
    }
}

// Copies from the pipe to the file. A partial line is buffered briefly until its end arrives, so that another job's
// line does not land in the middle of it.
static void transfer(const Fields *order, int report, Output *output, bool is_last) {
    ssize_t size = read(output->pipe, output->bytes + output->size, BUFFER_BYTES - output->size);
    output->size += max64(size, 0);
    is_last |= size == 0;
    const char *line_end = memrchr(output->bytes, '\n', output->size);
    size_t lines = line_end ? line_end + 1 - output->bytes : 0;
    bool is_overdue = !line_end && (output->size == BUFFER_BYTES || now() >= output->flush_at);
    append(order, report, output, is_last || is_overdue ? output->size : lines);
    if (is_last) {
        close_pipe(output);
    }
}

// Drains only what is in the pipe now, because a process outside the job may keep it open and go on writing.
static void finish(const Fields *order, int report, Output *output) {
    int left = 0;
    ioctl(output->pipe, FIONREAD, &left);
    for (int rounds = left / BUFFER_BYTES + 1; rounds >= 0 && output->pipe >= 0; rounds--) {
        append(order, report, output, output->size);
        transfer(order, report, output, rounds == 0);
    }
    if (close(dup(output->file)) != 0) { // A file server may report a failed write only on close.
        report_write_failure(report, output, "its end may be missing");
    }
}

// Changes only the effective ids. The owner's disk quota then applies, but "kill -1" in a job cannot reach the
// appender.
static bool act_as_owner(int pipe) {
    struct stat status;
    return geteuid() != 0 || (fstat(pipe, &status) == 0 && setegid(status.st_gid) == 0 && seteuid(status.st_uid) == 0);
}

// The appender's main loop. The leader sends each pipe with its file, followed by any descriptor that only has to stay
// open.
static _Noreturn void serve(const Fields *order, int socket, int report) {
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    int fds[MAX_PASSED_FDS];
    poll(&(struct pollfd){.fd = socket, .events = POLLIN}, 1, -1);
    int count = socket_receive_fds(socket, fds) / 2;
    if (count == 0 || !act_as_owner(fds[0])) {
        _exit(0);
    }
    Output outputs[STREAMS];
    for (int i = 0; i < count; i++) {
        outputs[i] = (Output){
            .pipe = fds[2 * i], .file = fds[2 * i + 1], .bytes = resize(NULL, BUFFER_BYTES), .flush_at = NEVER};
    }
    for (struct pollfd expand_sources[1 + STREAMS] = {{.fd = socket, .events = POLLIN}}; !expand_sources[0].revents;) {
        int64_t flush_at = NEVER;
        for (int i = 0; i < count; i++) {
            expand_sources[1 + i] = (struct pollfd){.fd = outputs[i].pipe, .events = POLLIN};
            flush_at = min64(flush_at, outputs[i].flush_at);
        }
        poll(expand_sources, 1 + count, flush_at == NEVER ? -1 : max64(0, flush_at - now()));
        for (int i = 0; i < count; i++) {
            if (expand_sources[1 + i].revents || now() >= outputs[i].flush_at) {
                transfer(order, report, &outputs[i], false);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        finish(order, report, &outputs[i]);
    }
    _exit(0);
}

// Forks the appender. The shepherd calls this before it forks the leader.
bool appender_start(const Fields *order, int report) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 || (appender.pid = fork()) < 0) {
        return false;
    }
    if (appender.pid == 0) {
        close(ends[0]);
        serve(order, ends[1], report);
    }
    close(ends[1]);
    appender.socket = ends[0];
    tree_exclude(appender.pid);
    return true;
}

// Called in the leader to replace each regular output file with a pipe to the appender. Streams that share a file share
// a pipe, which preserves their order. The pipes are created as the owner, so that the job may reopen them.
bool appender_connect(int extra_fd) {
    int fds[MAX_PASSED_FDS], count = 0;
    bool joined = is_same_open_file(STDOUT_FILENO, STDERR_FILENO);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        int ends[2];
        if (fd == STDERR_FILENO && joined) {
            dup2(STDOUT_FILENO, fd);
        } else if (is_regular(fd)) {
            if (pipe2(ends, O_CLOEXEC) != 0) {
                return false;
            }
            fcntl(ends[0], F_SETFL, O_NONBLOCK);
            fds[count++] = ends[0];
            fds[count++] = fcntl(fd, F_DUPFD_CLOEXEC, 0);
            dup2(ends[1], fd);
        }
    }
    if (extra_fd >= 0) {
        fds[count++] = extra_fd;
    }
    return count == 0 || socket_send_fds(appender.socket, fds, count);
}

void appender_reaped(pid_t pid, int status, Fields *report) {
    if (pid == appender.pid) {
        appender.pid = 0;
        tree_exclude(0);
        if (WIFSIGNALED(status)) {
            fields_add(report, "note=the process that wrote the job's output was killed%cundelivered=true", '\0');
        }
    }
}

// Called in the shepherd once the job's processes are gone. Waits until the output files are complete, or adds a note
// to the result that says why they are not.
void appender_finish(const Fields *order, Fields *result) {
    if (appender.pid > 0) {
        shutdown(appender.socket, SHUT_WR);
        tree_exclude(0);
        const char *why = step_await(order, appender.pid, &(Step){.is_output = true});
        if (why) {
            fields_add(result, "note=the end of the job's output may be missing: %s%cundelivered=true", why, '\0');
        }
    }
}
