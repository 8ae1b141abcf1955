// Delivers spooled output by appending it to its destination, without losing what earlier runs or other jobs have
// written there.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/mman.h>

// The script that the remote host runs. It is a single line, as csh requires. It prints "delivered" to prove that a
// shell ran it, and does not truncate a file that a job on that host has open.
#define REMOTE_SCRIPT                                                                                                  \
    "f=$1; [ -d \"$f\" ] && f=$f/$2; umask $4; exec 9>>\"$f\"; flock -w 600 9 2>/dev/null; "                           \
    "[ -f \"$f\" ] && [ \"$(date -r \"$f\" +%s)\" -lt $3 ] && "                                                        \
    "{ " MARK_SCRIPT " || : >\"$f\"; }; cat >&9 && echo delivered"
#define LOCAL_SCRIPT "file=$1; shift; \"$@\" <\"$file\" | grep -qx delivered"

static bool append_file(int to, const char *path) {
    static char buffer[1 << 16];
    int from = open(path, O_RDONLY);
    ssize_t size = -1;
    while (from >= 0 && (size = read(from, buffer, sizeof buffer)) > 0) {
        for (ssize_t done = 0, more; done < size; done += more) {
            if ((more = write(to, buffer + done, size - done)) < 0) {
                return false;
            }
        }
    }
    return size == 0 && close(to) == 0;
}

// NFS has no atomic append, but taking a lock makes the client refresh the file's size.
static void append_locally(const Step *step) {
    int fd = open(step->path, O_WRONLY | O_APPEND | O_CREAT, 0600);
    if (fd < 0 || !sharing_lock(fd, 0, F_WRLCK, NEVER / 2) || !append_file(fd, step->local)) {
        step_fail(step->path);
    }
}

static char *shell_quote(const char *word) {
    char *text = "";
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1) {
        text = format("%s%.*s'\\''", text, (int)(quote - word), word);
    }
    return format("'%s%s'", text, word);
}

// Adds the arguments that run a script on another host through the remote shell.
void remote_command(Fields *command, const Fields *order, const char *host, const char *script,
                    const char **arguments) {
    for (char **word = field_list(order, "remote_shell"); *word; word++) {
        fields_add(command, "arg=%s", *word);
    }
    char *line = format("sh -c %s sh", shell_quote(script));
    for (; *arguments; arguments++) {
        line = format("%s %s", line, shell_quote(*arguments));
    }
    fields_add(command, "arg=%s%carg=%s", host, '\0', line);
}

static bool append_by_shell(const Fields *order, const Step *step) {
    Fields command = {0};
    fields_add(&command, "arg=sh%carg=-c%carg=%s%carg=sh%carg=%s", '\0', '\0', LOCAL_SCRIPT, '\0', '\0', step->local);
    remote_command(&command, order, step->host, REMOTE_SCRIPT,
                   (const char *[]){step->path[0] == '/' ? step->path : format("./%s", step->path),
                                    basename(step->local), format("%" PRId64, sharing_stale_before(order)),
                                    format("%03o", (int)field_number(order, "umask", 077)), NULL});
    return step_execute("/bin/sh", field_list(&command, "arg"));
}

// Returns an error message, or NULL. The target is created first as a file, so that a remote directory is refused
// instead of being fetched whole.
static const char *fetch(const Fields *order, const Step *step, const char *path, const char *target) {
    int error_fd = memfd_create("complaint", MFD_CLOEXEC);
    int usual = dup(STDERR_FILENO);
    if (error_fd < 0 || usual < 0 || close(creat(target, 0666 & ~field_number(order, "umask", 077))) != 0) {
        step_fail(target);
    }
    dup2(error_fd, STDERR_FILENO);
    bool fetched = copy_files(order, step, (char *[]){format("%s:%s", step->host, path), NULL}, target);
    dup2(usual, STDERR_FILENO);
    return fetched ? NULL : step_error_text(error_fd);
}

// A copy command can only replace a file, so this fetches the file, appends to it and copies it back. A lock lets only
// one job of this host do that at a time.
static bool append_by_copies(const Fields *order, const Step *step) {
    off_t turn = locks_offset_for(format("%s@%s:%s", field(order, "user"), step->host, step->path));
    sharing_lock(locks_fd(), turn, F_WRLCK, NEVER / 2);
    char *merged = format("%s.merged", step->local);
    const char *path = step->path;
    const char *inside = format("%s/%s", path, basename(step->local));
    const char *problem = path[strlen(path) - 1] == '/' ? "a directory" : fetch(order, step, path, merged);
    if (problem && !strstr(problem, "No such file") && strcasestr(problem, "directory")) {
        problem = fetch(order, step, path = inside, merged);
    }
    struct stat status;
    char *file = format("%s", step->local);
    bool safe = true;
    if (!problem && stat(merged, &status) == 0 && status.st_mtime >= sharing_stale_before(order)) {
        safe = append_file(open(merged, O_WRONLY | O_APPEND), step->local);
        problem = strerror(errno);
        file = merged;
    } else if (problem && !strstr(problem, "No such file")) {
        safe = !field(order, "append") && !sharing_is_expected(order);
    }
    if (!safe) {
        dprintf(STDERR_FILENO, "cannot add to what it holds: %s", problem);
    }
    utimensat(AT_FDCWD, file, NULL, 0); // The copy keeps this mtime, so the next job does not see it as stale.
    bool copied = safe && copy_files(order, step, (char *[]){file, NULL}, format("%s:%s", step->host, path));
    unlink(merged);
    return copied;
}

static void deliver(const Fields *order, const Step *step, const char *home) {
    (void)home;
    if (!step->host[0]) {
        append_locally(step);
    } else if (!(field(order, "remote_shell") && append_by_shell(order, step)) && !append_by_copies(order, step)) {
        _exit(1);
    }
}

// Delivers one file. Returns an error message, or NULL. The host is empty if this node can reach the path directly.
const char *delivery_run(const Fields *order, const char *file, const char *host, const char *path) {
    Step step = {.work = deliver, .is_output = true, .local = file, .host = host, .path = path};
    return step_run(order, step, &(Fields){0});
}
