// Measures the memory that a job needs, enforces its limit, and decides whether the job or the host ran out of memory.
// Needed memory is what the kernel cannot reclaim, so it excludes cached and mapped files. The kernel keeps no peak of
// that, so it is sampled. A burst between two samples is caught by the peak of the largest process.
#include "shepherd.h"

#include <sys/resource.h>

// A process's peak includes mapped files, so it is ignored once the job has mapped more than programs and libraries
// would explain.
#define MAX_IGNORED_MAPPED_BYTES (64 << 20)

// Counting each shared page only once is slow, so each count is followed by a pause this many times as long.
#define EXACT_COUNT_BACKOFF_FACTOR 50

// A job's end is attributed to an OOM kill on the host only within this time.
#define RECENT_KILL_MILLIS 5000

// Global state is safe here, because each shepherd process has a single run.
static int64_t peak, mapped_peak, next_exact_count_at;
static int64_t host_kills = -1, host_killed_at = -NEVER;

static int64_t largest_process_peak(void) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    int64_t bytes = mapped_peak <= MAX_IGNORED_MAPPED_BYTES ? (int64_t)reaped.ru_maxrss * 1024 : 0;
    int64_t with_cache = cgroup_read_counter("mem_bytes");
    return with_cache < 0 ? bytes : min64(bytes, with_cache);
}

// Returns whether a cgroup counts the job's memory. It is cheap enough to be called between samples.
bool memory_sample_cgroup(void) {
    int64_t bytes = cgroup_read_counter("mem_needed");
    peak = max64(peak, bytes);
    mapped_peak = max64(mapped_peak, cgroup_read_counter("mem_mapped"));
    return bytes >= 0;
}

// The sum of resident sizes counts shared pages many times, so it only decides when an exact count is needed.
static void sample_processes(Process live) {
    int64_t began = now();
    if (live.mem_bytes > peak && began >= next_exact_count_at) {
        peak = max64(peak, tree_pss_bytes(&(LargestProcess){0}));
        next_exact_count_at = began + (now() - began) * EXACT_COUNT_BACKOFF_FACTOR;
    }
    int64_t kills = read_counter("/proc/vmstat\noom_kill ");
    if (host_kills >= 0 && kills > host_kills) {
        host_killed_at = now();
    }
    host_kills = kills;
}

// Returns the job's peak memory so far.
int64_t memory_measure(Process live) {
    mapped_peak = max64(mapped_peak, live.mapped_bytes);
    if (!memory_sample_cgroup()) {
        sample_processes(live);
    }
    return max64(peak, largest_process_peak());
}

// Kills the largest processes until the rest fit, as the kernel does in a cgroup.
static bool kill_largest_until_within(int64_t limit) {
    LargestProcess largest;
    int64_t bytes = tree_pss_bytes(&largest);
    bool exceeded = bytes > limit;
    peak = max64(peak, bytes);
    for (pid_t killed = 0; bytes > limit && largest.pid > 0 && largest.pid != killed;) {
        kill(killed = largest.pid, SIGKILL);
        bytes = bytes - largest.bytes > limit ? tree_pss_bytes(&largest) : 0;
    }
    return exceeded;
}

// Returns whether the job has exceeded its limit, in which case one of its processes has been killed.
bool memory_enforce(int64_t limit, Process live) {
    int64_t overruns = cgroup_oom_count();
    if (overruns > 0) {
        peak = max64(peak, limit);
    }
    return overruns >= 0 ? overruns > 0 : live.mem_bytes > limit && kill_largest_until_within(limit);
}

// Returns a message for the owner if the host's OOM killer ended a process of a job that was within its limit, or NULL.
// Without a cgroup, only the host-wide count of kills is available.
const char *memory_host_oom_note(bool ended_by_sigkill) {
    int64_t kills = cgroup_read_counter("mem_kills");
    if (kills > 0) {
        return "the host ran out of memory, and its OOM killer ended a process of the job";
    }
    return kills < 0 && ended_by_sigkill && now() - host_killed_at < RECENT_KILL_MILLIS
               ? "probably ended by the host's OOM killer, which was at work at that time"
               : NULL;
}
