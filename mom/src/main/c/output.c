// Opens a job's standard output and error. The process is the owner by now.
#include "shepherd.h"

#define SUFFIX_LENGTH 3

static char *resolve(const char *path, const char *home, const char *name_in_directory) {
    char *absolute = path[0] == '/' ? format("%s", path) : format("%s/%s", home, path);
    bool has_slash = absolute[strlen(absolute) - 1] == '/';
    struct stat status;
    if (has_slash || (stat(absolute, &status) == 0 && S_ISDIR(status.st_mode))) {
        return format("%s%s%s", absolute, has_slash ? "" : "/", name_in_directory);
    }
    return absolute;
}

// O_APPEND lets two streams share a file. O_NONBLOCK refuses a FIFO that nobody reads, where open would wait.
static int open_in_place(const char *path, bool truncate) {
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_NONBLOCK | (truncate ? O_TRUNC : 0), 0666);
    if (fd >= 0) {
        fcntl(fd, F_SETFL, O_APPEND);
    }
    return fd;
}

// Returns the path that fd now writes to.
static const char *redirect(int fd, const Fields *order, const char *home, int report) {
    const char *stream = fd == STDOUT_FILENO ? "stdout" : "stderr";
    char *path = resolve(field(order, stream), home, field(order, format("%s_name", stream)));
    int opened = open_in_place(path, !field(order, "append"));
    if (opened < 0) {
        char *problem = format("cannot write %s: %s", path, strerror(errno));
        path = field(order, format("%s_undelivered", stream));
        opened = mkostemps(path, SUFFIX_LENGTH, O_APPEND);
        if (opened < 0) {
            dprintf(report, "failure=%s, nor %s: %s%c", problem, path, strerror(errno), '\0');
            _exit(1);
        }
        dprintf(report, "note=%s; %s is kept in %s%c", problem, stream, path, '\0');
    }
    dup2(opened, fd);
    close(opened);
    return path;
}

// A stream that the order does not name joins the other.
void output_redirect(const Fields *order, const char *home, int report) {
    const char *path = NULL;
    if (field(order, "stdout")) {
        path = redirect(STDOUT_FILENO, order, home, report);
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    if (field(order, "stderr")) {
        path = redirect(STDERR_FILENO, order, home, report);
    }
    if (!field(order, "stdout")) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    dprintf(report, "stderr=%s%c", path, '\0');
}
