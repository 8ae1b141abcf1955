// Runs one staging step in a child process, as the job's owner. The step reports fields on its standard output and
// errors on its standard error. The shepherd enforces the timeout, because a copy can hang and its owner can stop it.
#include "shepherd.h"

#include <sys/mman.h>

#define SHUTDOWN_TIMEOUT_MILLIS 5000
#define REPORT_TIMEOUT_MILLIS 1000
#define MAX_ERROR_BYTES 4096
#define SHOWN_ERROR_BYTES 200

static int64_t shutdown_deadline = NEVER;

// Called when the node is shutting down. All remaining steps then share a timeout of a few seconds.
void step_begin_shutdown(void) {
    shutdown_deadline = min64(shutdown_deadline, now() + SHUTDOWN_TIMEOUT_MILLIS);
}

bool step_is_shutting_down(void) {
    return shutdown_deadline != NEVER;
}

void step_fail(const char *what) {
    dprintf(STDERR_FILENO, "%s: %s", what, strerror(errno));
    _exit(1);
}

void step_report(const char *key, const char *value) {
    int error = errno; // The caller may report a failure next.
    dprintf(STDOUT_FILENO, "%s=%s%c", key, value, '\0');
    errno = error;
}

// Runs a program from within a step, and returns whether it succeeded. Its output goes to the step's standard error.
bool step_execute(const char *program, char **arguments) {
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        die_with_parent(parent);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execv(program, arguments);
        step_fail(program);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static _Noreturn void run_step_in_child(const Fields *order, const Step *step, pid_t shepherd) {
    setsid();
    reset_signals();
    char *failure;
    gid_t group;
    const struct passwd *owner = owner_find(order, &failure);
    if (!owner || !owner_group(order, owner, &group, &failure)) {
        dprintf(STDERR_FILENO, "%s", failure);
        _exit(1);
    }
    if (!owner_become(owner, group) || chdir("/") != 0) {
        step_fail("cannot become the job's owner");
    }
    die_with_parent(shepherd);
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", true);
    setenv("HOME", owner->pw_dir, true);
    setenv("USER", owner->pw_name, true);
    step->work(order, step, owner->pw_dir);
    step_report("done", "true");
    _exit(0);
}

static const char *abort_reason(const Step *step, int64_t deadline) {
    if ((exists(FORGET_FILE) && !step->is_output) || (step->before_job && exists(STOP_FILE))) {
        return "the job was ended";
    }
    if (now() >= shutdown_deadline || (step->before_job && step_is_shutting_down())) {
        return "the node was shut down";
    }
    return now() >= deadline ? "the copy reached its time limit" : NULL;
}

static bool is_running(pid_t child) {
    return waitpid(child, NULL, WNOHANG) == 0;
}

// Kills the copy command before the step, so that the step can still report the files that were already created.
static void abort_step(pid_t child) {
    tree_kill(child);
    for (int64_t deadline = now() + REPORT_TIMEOUT_MILLIS; is_running(child); await_signal(SIGCHLD, deadline)) {
        if (now() >= deadline) {
            kill(child, SIGKILL);
            return;
        }
    }
}

// Waits for a step's process. Returns why it was aborted, or NULL if it ended by itself.
const char *step_await(const Fields *order, pid_t child, const Step *step) {
    int64_t deadline = now() + field_number(order, "copy_seconds", 0) * 1000;
    while (is_running(child)) {
        const char *why = abort_reason(step, deadline);
        if (why) {
            abort_step(child);
            return why;
        }
        if (await_shepherd_signal(min64(deadline, shutdown_deadline)) == SIGTERM) {
            step_begin_shutdown();
        }
    }
    return NULL;
}

// Returns the end of a step's error output as one line. The start is dropped because a login banner may precede the
// cause.
const char *step_error_text(int fd) {
    char text[MAX_ERROR_BYTES + 1] = {0};
    size_t length = pread(fd, text, MAX_ERROR_BYTES, 0) < 0 ? 0 : strlen(text);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ') {
        text[--length] = '\0';
    }
    for (char *end = text; (end = strpbrk(end, "\r\n"));) {
        *end = ' ';
    }
    return length == 0 ? "the copy failed and gave no cause"
                       : format("%s", text + max64(0, (int64_t)length - SHOWN_ERROR_BYTES));
}

static const char *run(const Fields *order, const Step *step, int report, int error_fd, Fields *found) {
    pid_t shepherd = getpid();
    pid_t child = fork();
    if (child == 0) {
        dup2(report, STDOUT_FILENO);
        dup2(error_fd, STDERR_FILENO);
        run_step_in_child(order, step, shepherd);
    }
    if (child < 0) {
        return strerror(errno);
    }
    const char *why = step_await(order, child, step);
    Fields reported = {0};
    lseek(report, 0, SEEK_SET);
    fields_read(&reported, report);
    fields_add_all(found, &reported);
    return field(&reported, "done") ? NULL : why ? why : step_error_text(error_fd);
}

// Runs a step and adds the fields that it reported to found. Returns an error message, or NULL.
const char *step_run(const Fields *order, Step step, Fields *found) {
    const char *problem = abort_reason(&step, NEVER);
    if (problem) {
        return problem;
    }
    // With SA_NOCLDWAIT, the child is not counted in the job's CPU time and memory.
    struct sigaction usual;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT}, &usual);
    int report = memfd_create("report", MFD_CLOEXEC);
    int error_fd = memfd_create("complaint", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool ready = report >= 0 && error_fd >= 0 && ftruncate(error_fd, MAX_ERROR_BYTES) == 0 &&
                 fcntl(error_fd, F_ADD_SEALS, F_SEAL_GROW) == 0;
    problem = ready ? run(order, &step, report, error_fd, found) : strerror(errno);
    close(report);
    close(error_fd);
    sigaction(SIGCHLD, &usual, NULL);
    raise(WAKE_SIGNAL); // A wake signal consumed here may have been meant for the job.
    return problem;
}
