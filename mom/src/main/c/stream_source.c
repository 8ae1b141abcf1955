// Connects a stream to its source: a task, the job's leader, or a reader of the job's output file. This runs in a child
// of the stream holder.
#include "shepherd.h"

#define CONNECT_RETRY_MICROS 10000
#define FOLLOW_INTERVAL_MICROS 100000

static _Noreturn void fail_stream(StreamFds ends, const char *why) {
    dprintf(ends.report, "failure=%s%c", why, '\0');
    _exit(1);
}

// Returns whether the run in the working directory has yet to end. It needs no privileges.
bool run_is_live(void) {
    return (exists(ORDER_FILE) || exists(TAKEN_FILE)) && !exists(RESULT_FILE);
}

static void send_fds_when_listening(const char *socket, StreamFds ends, const char *refusal) {
    while (!stream_fds_send(socket, ends)) {
        if (errno != ENOENT || !run_is_live()) {
            fail_stream(ends, refusal);
        }
        usleep(CONNECT_RETRY_MICROS);
    }
}

static const char *await_path(const char *stream, StreamFds ends) {
    while (true) {
        bool is_live = run_is_live();
        Fields status = {0};
        fields_load(&status, is_live ? STATUS_FILE : RESULT_FILE);
        if (field(&status, stream)) {
            return field(&status, stream);
        }
        if (!is_live) {
            fail_stream(ends, "the job has ended");
        }
        free(status.bytes);
        usleep(FOLLOW_INTERVAL_MICROS);
    }
}

static int open_as_owner(const Fields *order, const char *path, StreamFds ends) {
    char *failure = "cannot become the job's owner";
    const struct passwd *owner = owner_find(order, &failure);
    if (!owner || !owner_become(owner, owner->pw_gid)) {
        fail_stream(ends, failure);
    }
    struct stat status;
    int fd = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0) {
        fail_stream(ends, format("cannot read %s: %s", path, strerror(errno)));
    }
    if (!S_ISREG(status.st_mode)) {
        fail_stream(ends, format("the job writes to %s, which is not a file", path));
    }
    return fd;
}

// The last read starts after the run has ended, so no output is missed.
static void copy_output(const Fields *stream, const Fields *order, StreamFds ends, pid_t stream_holder) {
    int file = open_as_owner(order, await_path(field(stream, "file"), ends), ends);
    die_with_parent(stream_holder);
    FILE *out = fdopen(ends.out, "w");
    while (true) {
        bool is_last = !field(stream, "follow") || !run_is_live();
        char bytes[1 << 16];
        for (ssize_t size; (size = read(file, bytes, sizeof bytes)) != 0;) {
            if (size < 0 || fwrite(bytes, 1, size, out) == 0 || fflush(out) != 0) {
                fail_stream(ends, format("cannot read the job's output: %s", strerror(errno)));
            }
        }
        if (is_last) {
            return;
        }
        usleep(FOLLOW_INTERVAL_MICROS);
    }
}

void source_run(const Fields *stream, const Fields *order, StreamFds ends, pid_t stream_holder) {
    die_with_parent(stream_holder);
    if (field(stream, "file")) {
        copy_output(stream, order, ends, stream_holder);
    } else if (field(stream, "task")) {
        send_fds_when_listening(TASKS_SOCKET, ends, "the job has ended");
    } else {
        send_fds_when_listening(CONSOLE_SOCKET, ends, "the job no longer waits for a terminal");
    }
    _exit(0);
}
