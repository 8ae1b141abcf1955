// The memory that a job needs, and who ran out of it: the job or its host.
//
// What a job needs is what the kernel cannot drop, so not the files that it has cached or mapped. The kernel keeps no
// peak of that, so it is sampled. A burst between two samples is caught by the peak of the largest process.
#include "shepherd.h"

#include <sys/resource.h>

// A process's peak counts mapped files, so it is ignored once the job has mapped more than programs and libraries.
#define FEW_MAPPED_BYTES (64 << 20)

// Counting shared pages once is slow, and gets at most this part of the shepherd's time.
#define EXACT_COUNT_SHARE 50

// How long after a kill on the host a job's end may still be due to it.
#define RECENT_KILL_MILLIS 5000

// A shepherd has one run.
static int64_t peak, mapped_peak, count_again_at;
static int64_t host_kills = -1, host_killed_at = -NEVER;

static int64_t largest_process_peak(void) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    int64_t bytes = mapped_peak <= FEW_MAPPED_BYTES ? (int64_t)reaped.ru_maxrss * 1024 : 0;
    int64_t with_cache = cgroup_count("mem_bytes");
    return with_cache < 0 ? bytes : least(bytes, with_cache);
}

// Returns whether a cgroup counts the job's memory. It is cheap enough to be called between samples.
bool memory_sample_cgroup(void) {
    int64_t bytes = cgroup_count("mem_needed");
    peak = most(peak, bytes);
    mapped_peak = most(mapped_peak, cgroup_count("mem_mapped"));
    return bytes >= 0;
}

// A sum of resident sizes counts shared pages many times, so it only says when to look closer.
static void sample_processes(Process live) {
    int64_t began = now();
    if (live.mem_bytes > peak && began >= count_again_at) {
        peak = most(peak, tree_own_bytes(&(Largest){0}));
        count_again_at = began + (now() - began) * EXACT_COUNT_SHARE;
    }
    int64_t kills = read_counter("/proc/vmstat\noom_kill ");
    if (host_kills >= 0 && kills > host_kills) {
        host_killed_at = now();
    }
    host_kills = kills;
}

// Returns the most that the job has needed so far.
int64_t memory_measure(Process live) {
    mapped_peak = most(mapped_peak, live.mapped_bytes);
    if (!memory_sample_cgroup()) {
        sample_processes(live);
    }
    return most(peak, largest_process_peak());
}

// Kills the largest processes until the rest fit, as the kernel does in a cgroup.
static bool kill_offenders(int64_t limit) {
    Largest largest;
    int64_t bytes = tree_own_bytes(&largest);
    bool exceeded = bytes > limit;
    peak = most(peak, bytes);
    for (pid_t killed = 0; bytes > limit && largest.pid > 0 && largest.pid != killed;) {
        kill(killed = largest.pid, SIGKILL);
        bytes = bytes - largest.bytes > limit ? tree_own_bytes(&largest) : 0;
    }
    return exceeded;
}

// Returns whether the job has gone over its limit, and so has lost a process.
bool memory_enforce(int64_t limit, Process live) {
    int64_t overruns = cgroup_overruns();
    if (overruns > 0) {
        peak = most(peak, limit);
    }
    return overruns >= 0 ? overruns > 0 : live.mem_bytes > limit && kill_offenders(limit);
}

// For a job that kept to its limit: what to tell its owner if the host killed a part of it, or NULL. Without a cgroup,
// only the host's count of kills is known.
const char *memory_host_kill(bool ended_by_sigkill) {
    int64_t kills = cgroup_count("mem_kills");
    if (kills > 0) {
        return "the host ran out of memory, and its OOM killer ended a process of the job";
    }
    return kills < 0 && ended_by_sigkill && now() - host_killed_at < RECENT_KILL_MILLIS
               ? "probably ended by the host's OOM killer, which was at work at that time"
               : NULL;
}
