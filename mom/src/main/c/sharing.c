// Decides whether what an output file holds is old, and so replaced, or was written by a job that shares the file.
// OutputGroups.java says which jobs share one. Where in doubt, nothing is replaced.
#include "shepherd.h"

#include <sys/xattr.h>

// Holds the number of the last job that opened the file. Times alone cannot order what happens within a second.
#define WRITER_ATTRIBUTE "user.partita.job"
#define NO_WRITER (-1)
#define UNKNOWN_WRITER INT64_MAX

#define CLOCK_MARGIN_SECONDS 10
#define LOCK_MILLIS 5000
#define LOCK_AGAIN_MICROS 5000

bool sharing_is_expected(const Fields *order) {
    return field(order, "stdout_shared") || field(order, "stderr_shared");
}

// A file that was last written before this time is old. A file server's clock may be a little behind.
int64_t sharing_old_before(const Fields *order) {
    return field(order, "append")
               ? 0
               : field_number(order, "output_since", NEVER) - (sharing_is_expected(order) ? CLOCK_MARGIN_SECONDS : 0);
}

static int64_t writer_in(char *text, ssize_t size) {
    return size > 0 ? strtoll(text, NULL, 10) : size < 0 && errno == ENODATA ? NO_WRITER : UNKNOWN_WRITER;
}

static bool is_old(const Fields *order, int fd) {
    struct stat status;
    char text[32] = {0};
    if (field(order, "append") || fstat(fd, &status) != 0) {
        return false;
    }
    int64_t writer = writer_in(text, fgetxattr(fd, WRITER_ATTRIBUTE, text, sizeof text - 1));
    return status.st_mtime < sharing_old_before(order) ||
           (status.st_mtime <= field_number(order, "output_since", 0) && writer < field_number(order, "first_job", 0));
}

// Returns false if another process keeps the lock. A file system that has no locks cannot be helped.
bool sharing_lock(int fd, off_t byte, short type, int64_t patience_millis) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = byte > 0};
    for (int64_t deadline = now() + patience_millis; fcntl(fd, F_SETLK, &range) != 0; usleep(LOCK_AGAIN_MICROS)) {
        if (errno != EAGAIN && errno != EACCES) {
            return true;
        }
        if (now() >= deadline) {
            return false;
        }
    }
    return true;
}

// Empties a regular file if it is old. Of jobs that start together, the lock lets only the first find it so.
void sharing_join(const Fields *order, int fd) {
    bool locked = is_old(order, fd) && sharing_lock(fd, 0, F_WRLCK, LOCK_MILLIS);
    if (locked && is_old(order, fd) && ftruncate(fd, 0) != 0) {
        dprintf(fd, "partita: cannot empty this file: %s\n", strerror(errno));
    }
    const char *number = field(order, "job_number");
    if (number) { // An earlier release's order has none.
        fsetxattr(fd, WRITER_ATTRIBUTE, number, strlen(number), 0);
    }
    if (locked) {
        sharing_lock(fd, 0, F_UNLCK, 0);
    }
}

// False if a later job has opened the file too.
bool sharing_is_last_writer(const Fields *order, const char *path) {
    char text[32] = {0};
    int64_t writer = writer_in(text, getxattr(path, WRITER_ATTRIBUTE, text, sizeof text - 1));
    return writer == NO_WRITER || writer == UNKNOWN_WRITER || writer == field_number(order, "job_number", writer);
}
