// Removes the processes and files that a job leaves behind. This runs as the job's owner, so a job cannot trick it into
// touching anything that belongs to someone else.
#include "shepherd.h"

#include <dirent.h>

#define STRAYS_TIMEOUT_MILLIS 10000
#define REMOVE_TIMEOUT_MILLIS 300000
#define STRAYS_RETRY_MICROS 10000

static bool has_cookie(pid_t pid, const char *cookie) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/environ", pid);
    Fields environment = {0};
    const char *value = fields_load(&environment, path) ? field(&environment, "PBS_JOBCOOKIE") : NULL;
    bool same = value && strcmp(value, cookie) == 0;
    free(environment.bytes);
    return same;
}

// A session id can be reused, so it identifies only processes that started before the job was last seen.
static bool in_session(pid_t pid, const Fields *status) {
    Process process;
    return process_read(pid, &process) && process.vmem_bytes > 0 &&
           process.session == field_number(status, "session", -1) &&
           process.started_millis <= field_number(status, "seen_millis", -1);
}

// Returns whether it found anything to kill.
static bool kill_strays_once(const Fields *order, const Fields *status) {
    bool found = false;
    DIR *processes = opendir("/proc");
    if (!processes) {
        return false;
    }
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid > 0 && (has_cookie(pid, field(order, "cookie")) || in_session(pid, status)) &&
            kill(pid, SIGSTOP) == 0) {
            tree_kill(pid);
            kill(pid, SIGKILL);
            found = true;
        }
    }
    closedir(processes);
    return found;
}

static void kill_strays(const Fields *order, const Fields *status) {
    while (kill_strays_once(order, status)) {
        usleep(STRAYS_RETRY_MICROS);
    }
}

// Kills the processes of a job whose shepherd died. They no longer have a common ancestor, so they are found by cookie
// or session.
void cleanup_strays(const Fields *order, const Fields *status) {
    owner_run(kill_strays, order, status, STRAYS_TIMEOUT_MILLIS);
}

static bool is_kept(const Fields *files, const char *path) {
    for (char *kept = field(files, "keep"); kept; kept = field_after(files, "keep", kept)) {
        if (is_same_file(kept, path)) {
            return true;
        }
    }
    return false;
}

static void remove_trees(const Fields *order, const Fields *files) {
    (void)order;
    Fields command = {0};
    fields_add(&command, "arg=sh%carg=-c%carg=%s%carg=sh", '\0', '\0',
               "rm -rf -- \"$@\" || { chmod -R u+rwX -- \"$@\"; rm -rf -- \"$@\"; }", '\0');
    for (char **path = field_list(files, "remove"); *path; path++) {
        if (!is_kept(files, *path)) {
            fields_add(&command, "arg=%s", *path);
        }
    }
    execve("/bin/sh", field_list(&command, "arg"), (char *[]){"PATH=/usr/bin:/bin", NULL});
    _exit(1);
}

static void remove_output(const Fields *order, const Fields *files) {
    bool done = true;
    for (char **path = field_list(files, "remove_output"); *path; path++) {
        done &= is_kept(files, *path) || sharing_remove(order, *path);
    }
    _exit(!done);
}

// Removes the paths that the result lists for removal, unless they are also listed as "keep".
void cleanup_files(const Fields *order, Fields *result) {
    bool done = !field(result, "remove") || owner_run(remove_trees, order, result, REMOVE_TIMEOUT_MILLIS);
    done &= !field(result, "remove_output") || owner_run(remove_output, order, result, REMOVE_TIMEOUT_MILLIS);
    if (field(result, "remove_inputs")) {
        Fields files = {0};
        fields_add_all(&files, result);
        fields_load(&files, STAGED_FILE);
        done &= owner_run(inputs_remove, order, &files, REMOVE_TIMEOUT_MILLIS);
    }
    if (!done) {
        fields_add(result, "note=some of the job's files could not be removed");
    }
}

// Tries rmdir first: TMPDIR is usually empty, rmdir follows no link, and it saves starting three processes.
void cleanup_tmpdir(const Fields *order, Fields *result) {
    const char *tmpdir = field(order, "tmpdir");
    Fields files = {0};
    fields_add(&files, "remove=%s", tmpdir);
    if (rmdir(tmpdir) != 0 && errno != ENOENT && !owner_run(remove_trees, order, &files, REMOVE_TIMEOUT_MILLIS)) {
        fields_add(result, "note=cannot remove %s", tmpdir);
    }
}
