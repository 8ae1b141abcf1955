// Starts a job and monitors it until its last process is gone. The main loop reaps children, suspends and resumes the
// job, starts tasks, applies notices, samples usage and enforces the limits.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/prctl.h>

#define FIRST_SAMPLE_MILLIS 20
#define MAX_SAMPLE_INTERVAL_MILLIS 2000
#define MEMORY_SAMPLE_MILLIS 200
#define MEMORY_TERM_MILLIS 1000 // Lets a wrapper record that its command was killed, before it gets SIGTERM itself.
#define MEMORY_KILL_MILLIS 3000
#define SAVE_INTERVAL_MILLIS 1000
#define INTERRUPT_GRACE_MILLIS 2000
#define LINGER_MILLIS 1000 // Lets the tee of "exec > >(tee log)" write its last lines.
#define KILL_RETRY_MILLIS 10
#define KILL_TIMEOUT_MILLIS 30000

typedef struct {
    Fields *order; // Includes any limits that were changed later.
    pid_t leader;
    int setup_pipe;
    Fields setup;    // What the leader has reported.
    const char *end; // Why the job ends, once that is known.
    int code;        // The leader's exit code or signal, if its exit ended the job.
    int64_t started; // Moved forward by the length of each suspension.
    int64_t paused_at;
    bool frozen;
    int64_t orphaned_at; // Since when it stands still because its mom is gone or cut off.
    int64_t orphaned_millis;
    int64_t sample_at;
    int64_t save_at;
    size_t setup_saved;
    int64_t terminate_at;
    int64_t kill_at;
    Process peak;
} Job;

static bool is_paused(const Job *job) {
    return job->paused_at != NEVER;
}

static int64_t wall_millis(const Job *job) {
    return min64(now(), job->paused_at) - job->started;
}

static int64_t used_walltime(const Job *job) {
    return wall_millis(job) * usage_factor(job->order, "wallmult") / 1000;
}

static int64_t orphaned_millis(const Job *job) {
    return job->orphaned_millis + now() - min64(now(), job->orphaned_at);
}

static void thaw(Job *job) {
    if (!cgroup_thaw() && job->frozen) {
        tree_continue();
    }
    job->frozen = false;
}

static void resume(Job *job) {
    if (is_paused(job)) {
        job->started = now() - wall_millis(job);
        job->paused_at = NEVER;
        thaw(job);
    }
}

static void add_status_fields(Job *job, Fields *report) {
    fields_read(&job->setup, job->setup_pipe);
    fields_add_all(report, &job->setup);
    fields_add(report, "session=%d", job->leader);
    fields_add(report, "seen_millis=%" PRId64, clock_millis(CLOCK_BOOTTIME));
    fields_add(report, "wall_seconds=%" PRId64, used_walltime(job));
    fields_add(report, "orphaned_seconds=%" PRId64, orphaned_millis(job) / 1000);
    fields_add(report, "cpu_millis=%" PRId64, (int64_t)(job->peak.cpu_millis * usage_factor(job->order, "cputmult")));
    fields_add(report, "mem_bytes=%" PRId64, job->peak.mem_bytes);
    fields_add(report, "vmem_bytes=%" PRId64, job->peak.vmem_bytes);
}

// Returns whether any process is left.
static bool reap(Job *job) {
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        tasks_reaped(pid, status);
        appender_reaped(pid, status, &job->setup);
        if (pid == job->leader && !job->end) {
            job->end = WIFEXITED(status) ? "exited" : "signalled";
            job->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
            job->kill_at = now() + LINGER_MILLIS;
            job->sample_at = now();
        }
    }
    return pid == 0 && !(job->end && tree_is_empty());
}

static void end_early(Job *job, const char *why, int64_t grace_millis) {
    if (!job->end) {
        job->end = why;
        resume(job);
        tree_terminate();
    }
    job->kill_at = min64(job->kill_at, now() + grace_millis);
}

static int64_t kill_delay(const Job *job) {
    return min64(field_number(job->order, "kill_delay", 0), NEVER / 1000) * 1000;
}

static void write_to_job_stderr(Job *job, const char *notice) {
    Fields status = {0};
    add_status_fields(job, &status);
    usage_write_notice(job->order, &status, notice);
    free(status.bytes);
}

static bool is_memory(LimitViolation violation) {
    return violation.resource && strcmp(violation.resource, "mem") == 0;
}

static void end_at_limit(Job *job, LimitViolation violation) {
    write_to_job_stderr(job, usage_violation_text(violation));
    if (is_memory(violation)) {
        job->end = violation.resource;
        job->terminate_at = now() + MEMORY_TERM_MILLIS;
        job->kill_at = now() + MEMORY_KILL_MILLIS;
        resume(job);
    } else {
        end_early(job, violation.resource, kill_delay(job));
    }
}

static bool ended_by(const Job *job, const char *why) {
    return job->end && strcmp(job->end, why) == 0;
}

// The kernel's OOM kill is immediate, and may make the script exit before the next sample. On a sister the kill hits a
// task, and the run ends with the stop order that follows the script's end.
static bool may_blame_memory(const Job *job) {
    return ended_by(job, "exited") || ended_by(job, "signalled") ||
           (field(job->order, "sister") && !ended_by(job, "mem"));
}

// The memory limit is still enforced while a job is ending.
static void check_limits(Job *job, Process live) {
    LimitViolation violation = usage_check_limits(job->order, &job->peak, live);
    if (violation.resource && (!job->end || (is_memory(violation) && may_blame_memory(job)))) {
        end_at_limit(job, violation);
    }
}

// Writes are rate limited, because short jobs are sampled often and a write costs more than a sample. New fields from
// the leader are written at once.
static void save_status(Job *job) {
    Fields status = {0};
    add_status_fields(job, &status);
    if ((now() >= job->save_at || job->setup.size > job->setup_saved) && fields_save(&status, STATUS_FILE)) {
        job->save_at = now() + SAVE_INTERVAL_MILLIS;
        job->setup_saved = job->setup.size;
    }
    free(status.bytes);
}

// The interval grows with the job's age, so that short jobs are measured too.
static void sample(Job *job) {
    Process live = tree_total();
    int64_t cpu_millis = job->peak.cpu_millis;
    usage_measure(&job->peak, live);
    if (is_paused(job)) { // CPU time that a job uses while it waits for other jobs counts against its walltime.
        job->started -= job->peak.cpu_millis - cpu_millis;
    }
    save_status(job);
    job->sample_at = now() + min64(now() - job->started, MAX_SAMPLE_INTERVAL_MILLIS);
    check_limits(job, live);
}

static void report_host_oom_kill(Job *job, Fields *result) {
    bool by_sigkill = job->code == (ended_by(job, "signalled") ? SIGKILL : 128 + SIGKILL);
    const char *note = cgroup_oom_count() > 0 || ended_by(job, "mem") ? NULL : memory_host_oom_note(by_sigkill);
    if (note) {
        write_to_job_stderr(job, note);
        fields_add(result, "note=%s", note);
    }
}

// The kernel sends SIGXCPU at the limit, and a shell passes on the status of a command that died of it.
static void blame_pcput(Job *job, Fields *result) {
    const char *limit = field(job->order, "pcput");
    if (limit && job->code == (ended_by(job, "signalled") ? SIGXCPU : 128 + SIGXCPU)) {
        write_to_job_stderr(job, format("job killed: pcput exceeded limit %s", limit));
        fields_add(result, "note=a process exceeded resource pcput");
    }
}

// A sister's clock starts before the script does, so only the first node enforces the walltime.
static int64_t walltime_end(const Job *job) {
    int64_t seconds = field(job->order, "sister") ? -1 : field_number(job->order, "walltime", -1);
    double millis = seconds * 1000.0 / usage_factor(job->order, "wallmult");
    int64_t end = job->end || seconds < 0 || millis >= (double)NEVER ? NEVER : job->started + (int64_t)(millis + 0.999);
    return end > job->paused_at ? NEVER : end;
}

// Suspends or resumes the job as required. It also runs at every sample, which stops any process that was missed or was
// continued from outside.
static void update_suspension(Job *job) {
    bool is_orphan = requeue_deadline_must_pause(job->order);
    job->orphaned_millis = orphaned_millis(job);
    job->orphaned_at = is_orphan && !job->end ? now() : NEVER;
    if (!job->end && (is_orphan || exists(PAUSE_FILE))) {
        if (!is_paused(job)) {
            usage_measure(&job->peak, tree_total());
            job->paused_at = now();
            job->sample_at = now() + FIRST_SAMPLE_MILLIS;
        }
        if (is_orphan || !exists(REST_FILE)) {
            job->frozen = true;
            if (!cgroup_freeze()) {
                tree_stop();
            }
        } else if (job->frozen) {
            thaw(job);
        }
    } else {
        resume(job);
    }
}

// Notices wait until the job is set up, because it has no output files before then.
static void apply_notices_when_ready(Job *job) {
    fields_read(&job->setup, job->setup_pipe);
    if (field(&job->setup, "jobdir")) {
        notices_apply(job->order, &job->setup, job->leader);
    }
}

static void handle_event(Job *job, int signal) {
    if (signal == SIGTERM) {
        end_early(job, "interrupted", INTERRUPT_GRACE_MILLIS);
    } else if (exists(FORGET_FILE)) { // A stop notifier sends no signal.
        // Another copy may be at work by now, so a frozen run must not get to run between its thaw and its death.
        if (job->frozen) {
            tree_kill(getpid());
        }
        end_early(job, "stopped", 0);
    } else if (signal == WAKE_SIGNAL && exists(STOP_FILE)) {
        end_early(job, "stopped", kill_delay(job));
    } else if (now() >= walltime_end(job)) {
        end_at_limit(job,
                     (LimitViolation){"walltime", used_walltime(job), field_number(job->order, "walltime", 0), ""});
    }
}

// Returns the signal that arrived, or -1 at the deadline. While waiting, it samples the memory of the job's cgroup.
static int await_event(Job *job, int64_t deadline) {
    while (now() + MEMORY_SAMPLE_MILLIS < deadline && !job->frozen && memory_sample_cgroup()) {
        int signal = await_shepherd_signal(now() + MEMORY_SAMPLE_MILLIS);
        if (signal > 0) {
            return signal;
        }
        if (!job->end && cgroup_oom_count() > 0) {
            deadline = job->sample_at = now();
        }
    }
    return await_shepherd_signal(deadline);
}

static void supervise(Job *job) {
    while (reap(job) && now() < job->kill_at) {
        update_suspension(job);
        if (!job->end && !job->frozen) {
            tasks_start_pending(job->order);
        }
        apply_notices_when_ready(job);
        if (now() >= job->sample_at) {
            sample(job);
        }
        if (now() >= job->terminate_at) {
            job->terminate_at = NEVER;
            tree_terminate();
        }
        int signal =
            await_event(job, min64(min64(job->sample_at, job->terminate_at), min64(job->kill_at, walltime_end(job))));
        if (reap(job)) { // A job that has just ended by itself keeps its own status.
            handle_event(job, signal);
        }
    }
}

static void kill_remaining(Job *job, Fields *result) {
    int64_t deadline = now() + KILL_TIMEOUT_MILLIS;
    resume(job);
    while (reap(job)) {
        if (now() >= deadline) {
            fields_add(result, "note=some of the job's processes could not be killed");
            return;
        }
        usage_measure(&job->peak, tree_total());
        tree_kill(getpid());
        await_signal(SIGCHLD, now() + KILL_RETRY_MILLIS);
    }
}

static bool start(Job *job) {
    int ends[2];
    pid_t shepherd = getpid();
    marks_open(job->order);
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || pipe2(ends, O_CLOEXEC) != 0 || !appender_start(job->order, ends[1]) ||
        (job->leader = fork()) < 0) {
        return false;
    }
    if (job->leader == 0) {
        leader_start(job->order, shepherd, ends[1]);
    }
    marks_close();
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    job->setup_pipe = ends[0];
    tasks_listen();
    return true;
}

void monitor_job(const Fields *order, Fields *result) {
    Fields current = {0};
    fields_add_all(&current, order);
    Job job = {.order = &current,
               .started = now(),
               .paused_at = NEVER,
               .orphaned_at = NEVER,
               .sample_at = now() + FIRST_SAMPLE_MILLIS,
               .terminate_at = NEVER,
               .kill_at = NEVER};
    char *problem = cgroup_create();
    if (problem) {
        fields_add(result, "failure=%s", problem);
        return;
    }
    if (!start(&job)) {
        fields_add(result, "failure=cannot start a process: %s", strerror(errno));
        fields_add(result, "blame=node");
        return;
    }
    supervise(&job);
    kill_remaining(&job, result);
    usage_measure(&job.peak, (Process){0});
    job.paused_at = now(); // Waiting for a slow disk does not count as walltime.
    if (strcmp(job.end, "interrupted") == 0) {
        step_begin_shutdown();
    }
    appender_finish(order, result);
    check_limits(&job, (Process){0});
    report_host_oom_kill(&job, result);
    blame_pcput(&job, result);
    add_status_fields(&job, result);
    fields_add(result, "end=%s", job.end);
    fields_add(result, "code=%d", job.code);
}
