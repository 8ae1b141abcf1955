// Resets what a job's processes must not inherit from the mom: resource limits, and protection from the OOM killer.
#include "shepherd.h"

#include <sys/resource.h>

#define OOM_ADJUSTMENT "/proc/self/oom_score_adj"

// ProcessLimit.java has the same names.
static const char *const NAMES[] = {
    [RLIMIT_AS] = "as",           [RLIMIT_CORE] = "core",
    [RLIMIT_CPU] = "cpu",         [RLIMIT_DATA] = "data",
    [RLIMIT_FSIZE] = "fsize",     [RLIMIT_LOCKS] = "locks",
    [RLIMIT_MEMLOCK] = "memlock", [RLIMIT_MSGQUEUE] = "msgqueue",
    [RLIMIT_NICE] = "nice",       [RLIMIT_NOFILE] = "nofile",
    [RLIMIT_NPROC] = "nproc",     [RLIMIT_RSS] = "rss",
    [RLIMIT_RTPRIO] = "rtprio",   [RLIMIT_SIGPENDING] = "sigpending",
    [RLIMIT_STACK] = "stack",
};

static rlim_t clamp_limit(rlim_t limit, rlim_t ceiling) {
    return limit < ceiling ? limit : ceiling;
}

// A limit above the mom's own is raised as far as the mom is permitted to.
static bool set(int resource, struct rlimit wanted) {
    struct rlimit own;
    return setrlimit(resource, &wanted) == 0 ||
           (errno == EPERM && getrlimit(resource, &own) == 0 &&
            setrlimit(resource, &(struct rlimit){clamp_limit(wanted.rlim_cur, own.rlim_max), own.rlim_max}) == 0);
}

// Applies each "rlimit=NAME SOFT HARD" field. Unlimited is written as -1.
bool limits_set(const Fields *fields) {
    bool applied = true;
    for (char **entry = field_list(fields, "rlimit"); applied && *entry; entry++) {
        char name[16];
        long long soft, hard;
        bool whole = sscanf(*entry, "%15s %lld %lld", name, &soft, &hard) == 3;
        for (size_t resource = 0; whole && resource < sizeof NAMES / sizeof *NAMES; resource++) {
            if (NAMES[resource] && strcmp(NAMES[resource], name) == 0) {
                applied = set(resource, (struct rlimit){soft, hard});
            }
        }
    }
    return applied;
}

// Sets the site's limits and the job's requested nice value. Only root may lower the nice value, so any other mom then
// leaves it unchanged.
bool limits_apply(const Fields *order) {
    Fields bounds = {0};
    return fields_load(&bounds, BOUNDS_FILE) && limits_set(&bounds) &&
           (!field(order, "nice") || setpriority(PRIO_PROCESS, 0, field_number(order, "nice", 0)) == 0 ||
            errno == EACCES);
}

// Call this before dropping root, because the value that root writes also becomes the minimum that the process may set
// later.
bool limits_drop_oom_protection(void) {
    Fields present = {0};
    if (!fields_load(&present, OOM_ADJUSTMENT) || !present.bytes || present.bytes[0] != '-') {
        return true;
    }
    int fd = open(OOM_ADJUSTMENT, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && write(fd, "0", 1) == 1 && close(fd) == 0;
}
