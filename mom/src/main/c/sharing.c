// Decides whether what an output file holds is old, and so replaced, or was written by a job that shares the file.
// OutputGroups.java says which jobs share one by name, and marks.c shows who has it open by any name. Where
// in doubt, nothing is replaced.
#include "shepherd.h"

#include <sys/xattr.h>

// Holds the number of the last job that opened the file, and a plus if it was not alone. Times cannot order what
// happens within a second.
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

// Byte 0 of an output file is locked for the moment that it takes to empty, remove or append to it.
// Returns false if another process keeps the lock. A file system that has no locks cannot be helped.
bool sharing_lock(int fd, off_t byte, short type, int64_t patience_millis) {
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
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

static bool has_other_writer(const Fields *order, int fd) {
    char text[32] = {0};
    const char *number = field(order, "job_number"); // An earlier release's order has none.
    return number && fgetxattr(fd, WRITER_ATTRIBUTE, text, sizeof text - 1) > 0 && strcmp(text, number) != 0;
}

// Empties a regular file if it is old and not in use. Of jobs that start together, only the first finds it so.
Company sharing_join(const Fields *order, int fd) {
    bool locked = sharing_lock(fd, 0, F_WRLCK, LOCK_MILLIS);
    bool in_use = marks_has(fd);
    if (locked && !in_use && is_old(order, fd) && ftruncate(fd, 0) != 0) {
        dprintf(fd, "partita: cannot empty this file: %s\n", strerror(errno));
    }
    marks_add(fd);
    bool follows = lseek(fd, 0, SEEK_END) > 0 && (!field(order, "append") || has_other_writer(order, fd));
    if (field(order, "job_number")) {
        const char *writer = format("%s%s", field(order, "job_number"), in_use || follows ? "+" : "");
        fsetxattr(fd, WRITER_ATTRIBUTE, writer, strlen(writer), 0);
    }
    sharing_lock(fd, 0, F_UNLCK, 0);
    return in_use ? BESIDE_OTHERS : follows ? AFTER_OTHERS : ALONE;
}

// Removes an output file, unless another job has opened it too. Returns false if that failed.
bool sharing_remove(const Fields *order, const char *path) {
    int fd = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK);
    bool spared =
        fd >= 0 && (!sharing_lock(fd, 0, F_WRLCK, LOCK_MILLIS) || marks_has(fd) || has_other_writer(order, fd));
    bool done = spared || unlink(path) == 0 || errno == ENOENT;
    close(fd);
    return done;
}
