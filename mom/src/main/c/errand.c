// Runs one step of staging in a child, as the job's owner. The step reports fields on its standard output, and says on
// its standard error why it failed. The shepherd keeps the time, since a copy can hang and its owner can stop it.
#include "shepherd.h"

#include <sys/mman.h>

#define SHUTDOWN_MILLIS 5000
#define REPORT_MILLIS 1000
#define MOST_COMPLAINT_BYTES 4096
#define SHOWN_COMPLAINT_BYTES 200

static int64_t last_moment = NEVER;

// The node is going down, so all remaining steps share a few seconds.
void errand_hurry(void) {
    last_moment = least(last_moment, now() + SHUTDOWN_MILLIS);
}

bool errand_is_hurried(void) {
    return last_moment != NEVER;
}

void errand_fail(const char *what) {
    dprintf(STDERR_FILENO, "%s: %s", what, strerror(errno));
    _exit(1);
}

void errand_report(const char *key, const char *value) {
    int error = errno; // A failure may be reported next.
    dprintf(STDOUT_FILENO, "%s=%s%c", key, value, '\0');
    errno = error;
}

// For a step: runs a program, whose output counts as a complaint, and returns whether it succeeded.
bool errand_execute(const char *program, char **arguments) {
    pid_t parent = getpid();
    pid_t child = fork();
    if (child == 0) {
        die_with(parent);
        dup2(STDERR_FILENO, STDOUT_FILENO);
        execv(program, arguments);
        errand_fail(program);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static _Noreturn void perform(const Fields *order, const Step *step, pid_t shepherd) {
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
        errand_fail("cannot become the job's owner");
    }
    die_with(shepherd);
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", true);
    setenv("HOME", owner->pw_dir, true);
    setenv("USER", owner->pw_name, true);
    step->work(order, step, owner->pw_dir);
    errand_report("done", "true");
    _exit(0);
}

static const char *objection(const Step *step, int64_t deadline) {
    if ((exists(FORGET_FILE) && !step->is_output) || (step->before_job && exists(STOP_FILE))) {
        return "the job was ended";
    }
    if (now() >= last_moment || (step->before_job && errand_is_hurried())) {
        return "the node was shut down";
    }
    return now() >= deadline ? "the copy reached its time limit" : NULL;
}

static bool lives(pid_t child) {
    return waitpid(child, NULL, WNOHANG) == 0;
}

// The copy dies first, so that the step can still report what that had made.
static void cut_off(pid_t child) {
    tree_kill(child);
    for (int64_t deadline = now() + REPORT_MILLIS; lives(child); await_signal(SIGCHLD, deadline)) {
        if (now() >= deadline) {
            kill(child, SIGKILL);
            return;
        }
    }
}

// Returns why the child was cut off, if it was.
const char *errand_await(const Fields *order, pid_t child, const Step *step) {
    int64_t deadline = now() + field_number(order, "copy_seconds", 0) * 1000;
    while (lives(child)) {
        const char *why = objection(step, deadline);
        if (why) {
            cut_off(child);
            return why;
        }
        if (await_shepherd_signal(least(deadline, last_moment)) == SIGTERM) {
            errand_hurry();
        }
    }
    return NULL;
}

// The end of what was written, as one line. A login banner may come before the cause.
const char *errand_complaint(int fd) {
    char text[MOST_COMPLAINT_BYTES + 1] = {0};
    size_t length = pread(fd, text, MOST_COMPLAINT_BYTES, 0) < 0 ? 0 : strlen(text);
    while (length > 0 && (unsigned char)text[length - 1] <= ' ') {
        text[--length] = '\0';
    }
    for (char *end = text; (end = strpbrk(end, "\r\n"));) {
        *end = ' ';
    }
    return length == 0 ? "the copy failed and gave no cause"
                       : format("%s", text + most(0, (int64_t)length - SHOWN_COMPLAINT_BYTES));
}

static const char *run(const Fields *order, const Step *step, int report, int complaint, Fields *found) {
    pid_t shepherd = getpid();
    pid_t child = fork();
    if (child == 0) {
        dup2(report, STDOUT_FILENO);
        dup2(complaint, STDERR_FILENO);
        perform(order, step, shepherd);
    }
    if (child < 0) {
        return strerror(errno);
    }
    const char *why = errand_await(order, child, step);
    Fields reported = {0};
    lseek(report, 0, SEEK_SET);
    fields_read(&reported, report);
    fields_add_all(found, &reported);
    return field(&reported, "done") ? NULL : why ? why : errand_complaint(complaint);
}

// Adds what the step reported to found. Returns why it failed, or NULL.
const char *errand_run(const Fields *order, Step step, Fields *found) {
    const char *problem = objection(&step, NEVER);
    if (problem) {
        return problem;
    }
    // A child that is not waited for adds nothing to the job's CPU time and memory.
    struct sigaction usual;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDWAIT}, &usual);
    int report = memfd_create("report", MFD_CLOEXEC);
    int complaint = memfd_create("complaint", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool ready = report >= 0 && complaint >= 0 && ftruncate(complaint, MOST_COMPLAINT_BYTES) == 0 &&
                 fcntl(complaint, F_ADD_SEALS, F_SEAL_GROW) == 0;
    problem = ready ? run(order, &step, report, complaint, found) : strerror(errno);
    close(report);
    close(complaint);
    sigaction(SIGCHLD, &usual, NULL);
    raise(WAKE_SIGNAL); // One that was taken here may have been for the job.
    return problem;
}
