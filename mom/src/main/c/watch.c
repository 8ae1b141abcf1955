// Starts a job and stays with it until its last process is gone.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/prctl.h>

#define FIRST_SAMPLE_MILLIS 20
#define LONGEST_SAMPLE_MILLIS 2000
#define MEMORY_SAMPLE_MILLIS 200
#define MEMORY_TERM_MILLIS 1000 // Lets a wrapper record that its command was killed, before it gets SIGTERM itself.
#define MEMORY_KILL_MILLIS 3000
#define SAVE_MILLIS 1000
#define INTERRUPT_GRACE_MILLIS 2000
#define LINGER_MILLIS 1000 // Lets the tee of "exec > >(tee log)" write its last lines.
#define KILL_AGAIN_MILLIS 10
#define UNKILLABLE_MILLIS 30000

typedef struct {
    Fields *order; // With any limits that have changed since.
    pid_t leader;
    int setup_pipe;
    Fields setup;    // What the leader has reported.
    const char *end; // Why the job ends, once that is known.
    int code;        // The leader's exit code or signal, if that is why.
    int64_t started; // Each pause moves it forward.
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
    return least(now(), job->paused_at) - job->started;
}

static int64_t used_walltime(const Job *job) {
    return wall_millis(job) * usage_factor(job->order, "wallmult") / 1000;
}

static int64_t orphaned_millis(const Job *job) {
    return job->orphaned_millis + now() - least(now(), job->orphaned_at);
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

static void describe(Job *job, Fields *report) {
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
    job->kill_at = least(job->kill_at, now() + grace_millis);
}

static int64_t kill_delay(const Job *job) {
    return least(field_number(job->order, "kill_delay", 0), NEVER / 1000) * 1000;
}

static void announce(Job *job, const char *notice) {
    Fields status = {0};
    describe(job, &status);
    usage_announce(job->order, &status, notice);
    free(status.bytes);
}

static bool is_memory(Excess excess) {
    return excess.resource && strcmp(excess.resource, "mem") == 0;
}

static void end_at_limit(Job *job, Excess excess) {
    announce(job, usage_notice(excess));
    if (is_memory(excess)) {
        job->end = excess.resource;
        job->terminate_at = now() + MEMORY_TERM_MILLIS;
        job->kill_at = now() + MEMORY_KILL_MILLIS;
        resume(job);
    } else {
        end_early(job, excess.resource, kill_delay(job));
    }
}

static bool ended_by(const Job *job, const char *why) {
    return job->end && strcmp(job->end, why) == 0;
}

// The kernel kills for memory at once, and the script may end of that before the next sample. On a sister it is a task
// that dies, and the stop that follows from the script's end.
static bool may_blame_memory(const Job *job) {
    return ended_by(job, "exited") || ended_by(job, "signalled") ||
           (field(job->order, "sister") && !ended_by(job, "mem"));
}

// A job that is ending is still held to its memory.
static void check_limits(Job *job, Process live) {
    Excess excess = usage_excess(job->order, &job->peak, live);
    if (excess.resource && (!job->end || (is_memory(excess) && may_blame_memory(job)))) {
        end_at_limit(job, excess);
    }
}

// Short jobs are sampled often, and a file costs more than a sample. What the leader reports is passed on at once.
static void save_status(Job *job) {
    Fields status = {0};
    describe(job, &status);
    if ((now() >= job->save_at || job->setup.size > job->setup_saved) && fields_save(&status, STATUS_FILE)) {
        job->save_at = now() + SAVE_MILLIS;
        job->setup_saved = job->setup.size;
    }
    free(status.bytes);
}

// The interval grows with the job's age, so that short jobs are measured too.
static void sample(Job *job) {
    Process live = tree_total();
    int64_t cpu_millis = job->peak.cpu_millis;
    usage_measure(&job->peak, live);
    if (is_paused(job)) { // A job that computes while it waits for others gains no time by that.
        job->started -= job->peak.cpu_millis - cpu_millis;
    }
    save_status(job);
    job->sample_at = now() + least(now() - job->started, LONGEST_SAMPLE_MILLIS);
    check_limits(job, live);
}

static void blame_host(Job *job, Fields *result) {
    bool by_sigkill = job->code == (ended_by(job, "signalled") ? SIGKILL : 128 + SIGKILL);
    const char *note = cgroup_overruns() > 0 || ended_by(job, "mem") ? NULL : memory_host_kill(by_sigkill);
    if (note) {
        announce(job, note);
        fields_add(result, "note=%s", note);
    }
}

// The kernel sends SIGXCPU at the limit, and a shell passes on the status of a command that died of it.
static void blame_pcput(Job *job, Fields *result) {
    const char *limit = field(job->order, "pcput");
    if (limit && job->code == (ended_by(job, "signalled") ? SIGXCPU : 128 + SIGXCPU)) {
        announce(job, format("job killed: pcput exceeded limit %s", limit));
        fields_add(result, "note=a process exceeded resource pcput");
    }
}

// A sister's clock starts before the script does, so only the first node keeps the time.
static int64_t walltime_end(const Job *job) {
    int64_t seconds = field(job->order, "sister") ? -1 : field_number(job->order, "walltime", -1);
    double millis = seconds * 1000.0 / usage_factor(job->order, "wallmult");
    int64_t end = job->end || seconds < 0 || millis >= (double)NEVER ? NEVER : job->started + (int64_t)(millis + 0.999);
    return end > job->paused_at ? NEVER : end;
}

// It runs at every sample too, which stops again whatever was missed or has been continued from outside.
static void follow_pause(Job *job) {
    bool is_orphan = orphan_must_pause(job->order);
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

// A job that is still being set up has no output to write to.
static void follow_notices(Job *job) {
    fields_read(&job->setup, job->setup_pipe);
    if (field(&job->setup, "jobdir")) {
        notices_follow(job->order, &job->setup, job->leader);
    }
}

static void obey(Job *job, int signal) {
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
        end_at_limit(job, (Excess){"walltime", used_walltime(job), field_number(job->order, "walltime", 0), ""});
    }
}

// Returns the signal that came, or -1 at the deadline. Meanwhile it follows the memory in the job's cgroup.
static int await_event(Job *job, int64_t deadline) {
    while (now() + MEMORY_SAMPLE_MILLIS < deadline && !job->frozen && memory_sample_cgroup()) {
        int signal = await_shepherd_signal(now() + MEMORY_SAMPLE_MILLIS);
        if (signal > 0) {
            return signal;
        }
        if (!job->end && cgroup_overruns() > 0) {
            deadline = job->sample_at = now();
        }
    }
    return await_shepherd_signal(deadline);
}

static void supervise(Job *job) {
    while (reap(job) && now() < job->kill_at) {
        follow_pause(job);
        if (!job->end && !job->frozen) {
            tasks_admit(job->order);
        }
        follow_notices(job);
        if (now() >= job->sample_at) {
            sample(job);
        }
        if (now() >= job->terminate_at) {
            job->terminate_at = NEVER;
            tree_terminate();
        }
        int signal =
            await_event(job, least(least(job->sample_at, job->terminate_at), least(job->kill_at, walltime_end(job))));
        if (reap(job)) { // A job that has just ended by itself keeps its own status.
            obey(job, signal);
        }
    }
}

static void kill_the_rest(Job *job, Fields *result) {
    int64_t deadline = now() + UNKILLABLE_MILLIS;
    resume(job);
    while (reap(job)) {
        if (now() >= deadline) {
            fields_add(result, "note=some of the job's processes could not be killed");
            return;
        }
        usage_measure(&job->peak, tree_total());
        tree_kill(getpid());
        await_signal(SIGCHLD, now() + KILL_AGAIN_MILLIS);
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

void watch_job(const Fields *order, Fields *result) {
    Fields current = {0};
    fields_add_all(&current, order);
    Job job = {.order = &current,
               .started = now(),
               .paused_at = NEVER,
               .orphaned_at = NEVER,
               .sample_at = now() + FIRST_SAMPLE_MILLIS,
               .terminate_at = NEVER,
               .kill_at = NEVER};
    char *problem = cgroup_make();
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
    kill_the_rest(&job, result);
    usage_measure(&job.peak, (Process){0});
    job.paused_at = now(); // The wait for a slow disk is no part of its walltime.
    if (strcmp(job.end, "interrupted") == 0) {
        errand_hurry();
    }
    appender_finish(order, result);
    check_limits(&job, (Process){0});
    blame_host(&job, result);
    blame_pcput(&job, result);
    describe(&job, result);
    fields_add(result, "end=%s", job.end);
    fields_add(result, "code=%d", job.code);
}
