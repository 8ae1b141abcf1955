// The leader is a job's first process. It becomes the owner, sets the job up, and then executes the login shell. Until
// then it reports to the shepherd, as fields on the report pipe. A task is set up in the same way.
#include "shepherd.h"

#include <inttypes.h>
#include <poll.h>
#include <sys/socket.h>

#define CONSOLE_TIMEOUT_MILLIS 60000
#define NOT_FOUND 127
#define NOT_RUNNABLE 126

// Reports a start failure and exits. The blame is "node" for a failure that no job can cause, "job" for one that does
// not indicate a faulty node, or "unknown".
static _Noreturn void fail_with_blame(int report, const char *blame, const char *what) {
    dprintf(report, "failure=%s: %s%cblame=%s%c", what, strerror(errno), '\0', blame, '\0');
    _exit(1);
}

static _Noreturn void fail(int report, const char *what) {
    fail_with_blame(report, "unknown", what);
}

// Users can make their own homes inaccessible or full, and that must not take nodes out of service.
const char *blame_for_home_error(int error) {
    return error == EACCES || error == EDQUOT || error == ENOSPC ? "job" : "unknown";
}

// The files are in the run's directory, where no user can plant a link.
static void chown_job_files(const Fields *order, const struct passwd *owner, int report) {
    for (char **name = field_list(order, "give"); *name; name++) {
        if (lchown(*name, owner->pw_uid, -1) != 0) {
            fail(report, "cannot give the job's files to its owner");
        }
    }
}

static const struct passwd *become_owner(const Fields *order, int report) {
    char *failure;
    const struct passwd *owner = owner_find(order, &failure);
    gid_t group;
    if (!owner || !owner_group(order, owner, &group, &failure)) {
        dprintf(report, "failure=%s%c", failure, '\0');
        _exit(1);
    }
    chown_job_files(order, owner, report);
    if (!cgroup_join()) {
        fail(report, "cannot enter the job's cgroup");
    }
    if (!limits_apply(order)) {
        fail(report, "cannot set the job's process limits");
    }
    if (!owner_become(owner, group)) {
        fail(report, format("cannot become %s", owner->pw_name));
    }
    return owner;
}

static const char *enter_jobdir(const Fields *order, const struct passwd *owner, int report) {
    const char *jobdir = field(order, "sandbox") ? path_from(owner->pw_dir, field(order, "sandbox")) : owner->pw_dir;
    if (chdir(jobdir) != 0) {
        fail_with_blame(report, blame_for_home_error(errno), format("cannot enter %s", jobdir));
    }
    return jobdir;
}

// A profile that ends in "exec zsh" discards the shell's -c command. The new shell then reads the command from its
// standard input.
static void put_entry_line_on_stdin(int report) {
    int ends[2];
    if (pipe(ends) != 0 || dprintf(ends[1], "%s\n", ENTRY_LINE) < 0) {
        fail(report, "cannot make a pipe");
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[0]);
    close(ends[1]);
}

static char **environment(const Fields *order, const struct passwd *owner, const char *shell, const char *jobdir) {
    Fields *all = resize(NULL, sizeof *all);
    *all = (Fields){0};
    fields_add_all(all, order);
    fields_add(all, "env=HOME=%s", owner->pw_dir);
    fields_add(all, "env=USER=%s", owner->pw_name);
    fields_add(all, "env=LOGNAME=%s", owner->pw_name);
    fields_add(all, "env=SHELL=%s", shell);
    fields_add(all, "env=PARTITA_SHELL=%s", shell);
    fields_add(all, "env=PBS_JOBDIR=%s", jobdir);
    return field_list(all, "env");
}

static const char *login_shell(const Fields *order, const struct passwd *owner) {
    const char *chosen = field(order, "shell");
    return chosen ? chosen : owner->pw_shell[0] ? owner->pw_shell : "/bin/sh";
}

static const struct passwd *start_session_as_owner(const Fields *order, pid_t shepherd, int report) {
    setsid();
    reset_signals();
    const struct passwd *owner = become_owner(order, report);
    die_with_parent(shepherd); // A change of user clears the parent-death signal, so this comes last.
    return owner;
}

static void await_console(int listener, int report) {
    StreamFds ends;
    if (poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, CONSOLE_TIMEOUT_MILLIS) != 1 ||
        !stream_fds_receive(listener, &ends)) {
        dprintf(report, "note=its qsub had gone%c", '\0');
        _exit(1);
    }
    stream_fds_use_as_stdio(ends);
    dprintf(report, "stderr=%s%c", ttyname(STDERR_FILENO), '\0');
}

// On a sister node the leader runs nothing. It only keeps the run alive until it is stopped.
static _Noreturn void sleep_until_killed(void) {
    while (true) {
        pause();
    }
}

void leader_start(const Fields *order, pid_t shepherd, int report) {
    int console = field(order, "interactive") ? socket_bind_unix(CONSOLE_SOCKET, SOCK_DGRAM) : -1;
    const struct passwd *owner = start_session_as_owner(order, shepherd, report);
    const char *jobdir = enter_jobdir(order, owner, report);
    if (mkdir(field(order, "tmpdir"), 0700) != 0) {
        const char *blame = errno == EDQUOT ? "job" : errno == EACCES || errno == EEXIST ? "unknown" : "node";
        fail_with_blame(report, blame, format("cannot make %s", field(order, "tmpdir")));
    }
    umask(field_number(order, "umask", 077));
    if (!field(order, "interactive") && !field(order, "sister")) {
        output_redirect(order, owner->pw_dir, report);
        if (!appender_connect(marks_home_fd())) {
            fail(report, "cannot make a pipe for the job's output");
        }
    }
    dprintf(report, "jobdir=%s%c", jobdir, '\0');
    if (field(order, "sister")) {
        sleep_until_killed();
    } else if (field(order, "interactive")) {
        await_console(console, report);
    }
    put_entry_line_on_stdin(report);

    const char *shell = login_shell(order, owner);
    char *arguments[] = {format("-%s", basename(shell)), "-c", ENTRY_LINE, NULL};
    char **variables = environment(order, owner, shell, jobdir);
    // The job's own limits are set last, so that they cannot exceed the site's and the node is not blamed for failures
    // that they cause.
    if (limits_set(order)) {
        execve(shell, arguments, variables);
    }
    entry_fail(shell);
}

// Only the owner of a pipe may reopen it as /dev/stdout.
static void chown_task_pipes(const Fields *order, StreamFds ends) {
    char *failure;
    const struct passwd *owner = owner_find(order, &failure);
    if (owner && (fchown(ends.out, owner->pw_uid, -1) != 0 || fchown(ends.err, owner->pw_uid, -1) != 0)) {
        fail(ends.report, "cannot give the task's output to its owner");
    }
}

// A task skips the login profile, as it does under ssh.
void leader_start_task(const Fields *order, pid_t shepherd, StreamFds ends, int64_t number) {
    Fields task = {0};
    fields_read(&task, ends.order);
    chown_task_pipes(order, ends);
    const struct passwd *owner = start_session_as_owner(order, shepherd, ends.report);
    stream_fds_use_as_stdio(ends);
    umask(field_number(order, "umask", 077));
    char *shell = format("%s", login_shell(order, owner));
    const char *jobdir = field(&task, "jobdir"); // The first node's sandbox, if this node shares it.
    if (!jobdir || chdir(jobdir) != 0) {
        jobdir = enter_jobdir(order, owner, ends.report);
    }
    fields_add(&task, "env=PBS_TASKNUM=%08" PRIX64, number);
    char **settings[] = {environment(order, owner, shell, jobdir), field_list(&task, "env")};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        for (char **setting = settings[i]; *setting; setting++) {
            putenv(*setting);
        }
    }
    entry_set_bash_env(field(order, "bash_env"));
    char *line = field(&task, "line");
    char *in_shell[] = {shell, line ? "-c" : NULL, line, NULL};
    char **arguments = field(&task, "arg") ? field_list(&task, "arg") : in_shell;
    if (limits_set(order)) {
        execvp(arguments[0], arguments);
    }
    int status = errno == ENOENT ? NOT_FOUND : NOT_RUNNABLE;
    entry_print_exec_error(arguments[0]);
    _exit(status);
}
