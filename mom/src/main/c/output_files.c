// Opens a job's standard output and error, in a process that has become the owner, and delivers them after the job
// ends.
#include "shepherd.h"

#include <linux/magic.h>
#include <sys/vfs.h>

static char *resolve(const char *path, const char *home, const char *name_in_directory) {
    char *absolute = path_from(home, path);
    bool has_slash = absolute[strlen(absolute) - 1] == '/';
    if (has_slash || is_directory(absolute)) {
        return format("%s%s%s", absolute, has_slash ? "" : "/", name_in_directory);
    }
    return absolute;
}

// O_APPEND lets two streams share a file. O_NONBLOCK makes open fail instead of block on a FIFO without a reader.
static int open_in_place(const char *path) {
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOCTTY | O_NONBLOCK, 0666);
    if (fd >= 0) {
        fcntl(fd, F_SETFL, O_APPEND);
    }
    return fd;
}

static const char *stream_field(const Fields *fields, const char *stream, const char *what) {
    return field(fields, format("%s_%s", stream, what));
}

// Each spooled file gets its own directory, so that it can already have the name that it will have in the destination
// directory.
static char *spool_path(const Fields *order, const char *stream, int report) {
    char *directory = format("%s", field(order, "undelivered"));
    if (mkdtemp(directory)) {
        dprintf(report, "%s_spool=%s%c", stream, directory, '\0');
    }
    return path_from(directory, stream_field(order, stream, "name"));
}

// If both streams have the same remote destination, separate copies would overwrite each other.
static bool have_one_destination(const Fields *order) {
    const char *out = field(order, "stdout"), *error = field(order, "stderr");
    const char *out_host = field(order, "stdout_host"), *error_host = field(order, "stderr_host");
    return out && error && out_host && error_host && strcmp(out, error) == 0 && out[strlen(out) - 1] != '/' &&
           strcmp(out_host, error_host) == 0;
}

// This matters because hosts that append to the same file on NFS overwrite each other's lines.
static bool is_on_nfs(int fd) {
    struct statfs system;
    return fstatfs(fd, &system) == 0 && system.f_type == NFS_SUPER_MAGIC;
}

bool is_regular(int fd) {
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_same_open_file(int one, int other) {
    struct stat a, b;
    return fstat(one, &a) == 0 && fstat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool was_removed(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_nlink == 0;
}

// Returns the path that fd now writes to.
static const char *redirect(int fd, const Fields *order, const char *home, int report) {
    const char *stream = fd == STDOUT_FILENO ? "stdout" : "stderr";
    char *path = stream_field(order, stream, "host")
                     ? spool_path(order, stream, report)
                     : resolve(field(order, stream), home, stream_field(order, stream, "name"));
    int opened = open_in_place(path);
    if (is_regular(opened) && is_same_open_file(opened, STDOUT_FILENO)) {
        dup2(STDOUT_FILENO, opened);
    } else if (is_regular(opened) && !stream_field(order, stream, "host")) {
        SharingState sharing = sharing_join(order, opened);
        if (was_removed(opened)) { // A job that has just ended removed it.
            close(opened);
            sharing = sharing_join(order, opened = open_in_place(path));
        }
        if (sharing != NOT_SHARED) {
            dprintf(report, "keep=%s%c", path, '\0');
        }
        if ((sharing == SHARED_WITH_RUNNING_JOB || stream_field(order, stream, "shared")) && is_on_nfs(opened)) {
            dprintf(report, "%s_target=%s%c", stream, path, '\0');
            close(opened);
            opened = open_in_place(path = spool_path(order, stream, report));
        }
    }
    if (opened < 0) {
        char *problem = format("cannot write %s: %s", path, strerror(errno));
        path = spool_path(order, stream, report);
        opened = open_in_place(path);
        if (opened < 0) {
            dprintf(report, "failure=%s, nor %s: %s%c", problem, path, strerror(errno), '\0');
            _exit(1);
        }
        dprintf(report, "%s_problem=%s%c", stream, problem, '\0');
    }
    if (is_regular(opened)) {
        dprintf(report, "%s_file=%s%c", stream, path, '\0');
    }
    dup2(opened, fd);
    close(opened);
    return path;
}

// A stream that the order file does not name is joined to the other one.
void output_redirect(const Fields *order, const char *home, int report) {
    const char *path = NULL;
    if (field(order, "stdout")) {
        path = redirect(STDOUT_FILENO, order, home, report);
        dprintf(report, "stdout=%s%c", path, '\0');
        dup2(STDOUT_FILENO, STDERR_FILENO);
    }
    if (field(order, "stderr") && !have_one_destination(order)) {
        path = redirect(STDERR_FILENO, order, home, report);
    }
    if (!field(order, "stdout")) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
        dprintf(report, "stdout=%s%c", path, '\0');
    }
    dprintf(report, "stderr=%s%c", path, '\0');
}

static void deliver(const Fields *order, const char *stream, const Fields *setup, bool succeeded, Fields *result) {
    const char *file = stream_field(setup, stream, "file");
    const char *spool = stream_field(setup, stream, "spool");
    const char *host = stream_field(order, stream, "host");
    const char *target = stream_field(setup, stream, "target");
    const char *problem = stream_field(setup, stream, "problem");
    if (!file) {
        return;
    }
    if (succeeded && stream_field(order, stream, "remove")) {
        if (spool) {
            fields_add(result, "remove=%s", spool);
        } else if (!stream_field(order, stream, "shared")) { // A shared file contains other jobs' output and must stay.
            fields_add(result, "remove_output=%s", file);
        }
        return;
    }
    if (host || target) {
        const char *path = host ? field(order, stream) : target;
        const char *cause = delivery_run(order, file, host ? host : "", path);
        problem = cause ? format("cannot copy to %s: %s", host ? format("%s:%s", host, path) : path, cause) : NULL;
    }
    if (problem) {
        fields_add(result, "note=%s; %s is kept in %s", problem, stream, file);
        fields_add(result, "undelivered=true");
    } else {
        // The "keep" matters if the other stream shares the file and asks for its removal.
        fields_add(result, "%s=%s", spool ? "remove" : "keep", spool ? spool : file);
    }
}

void output_deliver(const Fields *order, Fields *result, bool succeeded) {
    Fields setup = {0};
    fields_add_all(&setup, result);
    deliver(order, "stdout", &setup, succeeded, result);
    deliver(order, "stderr", &setup, succeeded, result);
}
