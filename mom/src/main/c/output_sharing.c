// Decides whether an output file's contents are stale and should be replaced, or were written by a job that shares the
// file. SharedOutputTracker.java says which jobs share a file by name, and output_marks.c shows whether a job has it
// open under any name. When in doubt, nothing is replaced.
#include "shepherd.h"

#include <sys/xattr.h>

// This extended attribute stores the number of the last job that opened the file, followed by a plus if it shared the
// file. Timestamps alone cannot order events within one second.
#define WRITER_ATTRIBUTE "user.partita.job"
#define NO_WRITER (-1)
#define UNKNOWN_WRITER INT64_MAX

#define CLOCK_MARGIN_SECONDS 10
#define LOCK_TIMEOUT_MILLIS 5000
#define LOCK_RETRY_MICROS 5000

bool sharing_is_expected(const Fields *order) {
    return field(order, "stdout_shared") || field(order, "stderr_shared");
}

// A file last written before this time is stale. The margin allows for a file server whose clock is a little behind.
int64_t sharing_stale_before(const Fields *order) {
    return field(order, "append")
               ? 0
               : field_number(order, "output_since", NEVER) - (sharing_is_expected(order) ? CLOCK_MARGIN_SECONDS : 0);
}

static int64_t parse_writer(char *text, ssize_t size) {
    return size > 0 ? strtoll(text, NULL, 10) : size < 0 && errno == ENODATA ? NO_WRITER : UNKNOWN_WRITER;
}

static bool is_stale(const Fields *order, int fd) {
    struct stat status;
    char text[32] = {0};
    if (field(order, "append") || fstat(fd, &status) != 0) {
        return false;
    }
    int64_t writer = parse_writer(text, fgetxattr(fd, WRITER_ATTRIBUTE, text, sizeof text - 1));
    return status.st_mtime < sharing_stale_before(order) ||
           (status.st_mtime <= field_number(order, "output_since", 0) && writer < field_number(order, "first_job", 0));
}

// Locks one byte. Byte 0 of an output file is locked briefly while the file is truncated, removed or appended to.
// Returns false on timeout, and true without a lock if the file system does not support locks.
bool sharing_lock(int fd, off_t byte, short type, int64_t timeout_millis) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    for (int64_t deadline = now() + timeout_millis; fcntl(fd, F_SETLK, &range) != 0; usleep(LOCK_RETRY_MICROS)) {
        if (errno != EAGAIN && errno != EACCES) {
            return true;
        }
        if (now() >= deadline) {
            return false;
        }
    }
    return true;
}

static bool has_other_writer(const Fields *order, int fd) {
    char text[32] = {0};
    const char *number = field(order, "job_number"); // An order file from an earlier release has none.
    return number && fgetxattr(fd, WRITER_ATTRIBUTE, text, sizeof text - 1) > 0 && strcmp(text, number) != 0;
}

// Truncates a regular file if it is stale and not in use, and marks it as in use. When several jobs start together,
// only the first truncates it.
SharingState sharing_join(const Fields *order, int fd) {
    bool locked = sharing_lock(fd, 0, F_WRLCK, LOCK_TIMEOUT_MILLIS);
    bool in_use = marks_is_in_use(fd);
    if (locked && !in_use && is_stale(order, fd) && ftruncate(fd, 0) != 0) {
        dprintf(fd, "partita: cannot empty this file: %s\n", strerror(errno));
    }
    marks_add(fd);
    bool follows = lseek(fd, 0, SEEK_END) > 0 && (!field(order, "append") || has_other_writer(order, fd));
    if (field(order, "job_number")) {
        const char *writer = format("%s%s", field(order, "job_number"), in_use || follows ? "+" : "");
        fsetxattr(fd, WRITER_ATTRIBUTE, writer, strlen(writer), 0);
    }
    sharing_lock(fd, 0, F_UNLCK, 0);
    return in_use ? SHARED_WITH_RUNNING_JOB : follows ? SHARED_WITH_EARLIER_JOB : NOT_SHARED;
}

// Removes an output file, unless another job has opened it too. Returns false if that failed.
bool sharing_remove(const Fields *order, const char *path) {
    int fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK);
    bool spared = fd >= 0 && (!sharing_lock(fd, 0, F_WRLCK, LOCK_TIMEOUT_MILLIS) || marks_is_in_use(fd) ||
                              has_other_writer(order, fd));
    bool done = spared || unlink(path) == 0 || errno == ENOENT;
    close(fd);
    return done;
}
