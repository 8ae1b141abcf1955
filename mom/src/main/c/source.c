// Joins a stream to what feeds it: a task, the job's leader, or a reader of its output file. This is a keeper's child.
#include "shepherd.h"

#define LOOK_AGAIN_MICROS 10000
#define FOLLOW_MICROS 100000

static _Noreturn void give_up(Ends ends, const char *why) {
    dprintf(ends.report, "failure=%s%c", why, '\0');
    _exit(1);
}

// Any user can tell this much of the run whose directory is the working one.
bool run_is_live(void) {
    return (exists(ORDER_FILE) || exists(TAKEN_FILE)) && !exists(RESULT_FILE);
}

static void hand_over(const char *socket, Ends ends, const char *refusal) {
    while (!handover_send(socket, ends)) {
        if (errno != ENOENT || !run_is_live()) {
            give_up(ends, refusal);
        }
        usleep(LOOK_AGAIN_MICROS);
    }
}

static const char *await_path(const char *stream, Ends ends) {
    while (true) {
        bool is_live = run_is_live();
        Fields status = {0};
        fields_load(&status, is_live ? STATUS_FILE : RESULT_FILE);
        if (field(&status, stream)) {
            return field(&status, stream);
        }
        if (!is_live) {
            give_up(ends, "the job has ended");
        }
        free(status.bytes);
        usleep(FOLLOW_MICROS);
    }
}

static int open_as_owner(const Fields *order, const char *path, Ends ends) {
    char *failure = "cannot become the job's owner";
    const struct passwd *owner = owner_find(order, &failure);
    if (!owner || !owner_become(owner, owner->pw_gid)) {
        give_up(ends, failure);
    }
    struct stat status;
    int fd = open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &status) != 0) {
        give_up(ends, format("cannot read %s: %s", path, strerror(errno)));
    }
    if (!S_ISREG(status.st_mode)) {
        give_up(ends, format("the job writes to %s, which is not a file", path));
    }
    return fd;
}

// The last round starts after the run has ended, so it misses nothing.
static void copy_output(const Fields *stream, const Fields *order, Ends ends, pid_t keeper) {
    int file = open_as_owner(order, await_path(field(stream, "file"), ends), ends);
    die_with(keeper);
    FILE *out = fdopen(ends.out, "w");
    while (true) {
        bool is_last = !field(stream, "follow") || !run_is_live();
        char bytes[1 << 16];
        for (ssize_t size; (size = read(file, bytes, sizeof bytes)) != 0;) {
            if (size < 0 || fwrite(bytes, 1, size, out) == 0 || fflush(out) != 0) {
                give_up(ends, format("cannot read the job's output: %s", strerror(errno)));
            }
        }
        if (is_last) {
            return;
        }
        usleep(FOLLOW_MICROS);
    }
}

void source_run(const Fields *stream, const Fields *order, Ends ends, pid_t keeper) {
    die_with(keeper);
    if (field(stream, "file")) {
        copy_output(stream, order, ends, keeper);
    } else if (field(stream, "task")) {
        hand_over(TASKS_SOCKET, ends, "the job has ended");
    } else {
        hand_over(CONSOLE_SOCKET, ends, "the job no longer waits for a terminal");
    }
    _exit(0);
}
