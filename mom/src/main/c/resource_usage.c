// Measures a job's resource usage and checks it against its limits. The figures come from its cgroups, and what those
// do not count is polled.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/resource.h>

#define NOTICE_TIMEOUT_MILLIS 500

static int64_t millis(struct timeval time) {
    return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

// The node's "cputmult" or "wallmult", by which a job's time is multiplied before it is reported or held to a limit.
double usage_factor(const Fields *order, const char *name) {
    return field(order, name) ? strtod(field(order, name), NULL) : 1;
}

// Updates the peaks. The live argument is the total over the processes that have not been reaped.
void usage_measure(Process *peak, Process live) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    int64_t cpu_nanos = max64(cgroup_read_counter("cpu_nanos"), cgroup_read_counter("cpu_micros") * 1000);
    int64_t polled_millis = millis(reaped.ru_utime) + millis(reaped.ru_stime) + live.cpu_millis;
    peak->cpu_millis = max64(peak->cpu_millis, cpu_nanos >= 0 ? cpu_nanos / 1000000 : polled_millis);
    peak->mem_bytes = max64(peak->mem_bytes, memory_measure(live));
    peak->vmem_bytes = max64(peak->vmem_bytes, max64(peak->mem_bytes, live.vmem_bytes));
}

// Returns the limit that the job has exceeded, if any. For the memory limit, its largest process has already been
// killed when this returns.
LimitViolation usage_check_limits(const Fields *order, Process *peak, Process live) {
    int64_t bytes = field_number(order, "mem", -1);
    if (bytes >= 0 && memory_enforce(bytes, live)) {
        usage_measure(peak, live);
        return (LimitViolation){"mem", peak->mem_bytes / 1024, bytes / 1024, "kb"};
    }
    int64_t seconds = field_number(order, "cput", -1);
    int64_t cpu_millis = peak->cpu_millis * usage_factor(order, "cputmult");
    if (seconds >= 0 && cpu_millis > min64(seconds, NEVER / 1000) * 1000) {
        return (LimitViolation){"cput", (cpu_millis + 999) / 1000, seconds, ""};
    }
    return (LimitViolation){0};
}

static void write_notice(const Fields *order, const Fields *status) {
    (void)order;
    const char *path = field(status, "stderr");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK) : -1;
    if (fd >= 0) {
        dprintf(fd, "=>> PBS: %s\n", field(status, "notice"));
    }
}

char *usage_violation_text(LimitViolation violation) {
    return format("job killed: %s %" PRId64 "%s exceeded limit %" PRId64 "%s", violation.resource, violation.used,
                  violation.unit, violation.limit, violation.unit);
}

// Adds PBS's line to the job's error file.
void usage_write_notice(const Fields *order, const Fields *status, const char *notice) {
    Fields report = {0};
    fields_add_all(&report, status);
    fields_add(&report, "notice=%s", notice);
    owner_run(write_notice, order, &report, NOTICE_TIMEOUT_MILLIS);
    free(report.bytes);
}
