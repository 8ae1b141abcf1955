// What a job has used, and whether that is too much. Its cgroups know; what they do not count is polled.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/resource.h>

#define ANNOUNCE_MILLIS 500

static int64_t millis(struct timeval time) {
    return (int64_t)time.tv_sec * 1000 + time.tv_usec / 1000;
}

// The node's "cputmult" or "wallmult", by which a job's time is multiplied before it is reported or held to a limit.
double usage_factor(const Fields *order, const char *name) {
    return field(order, name) ? strtod(field(order, name), NULL) : 1;
}

// Raises the peaks. Live is the sum over the processes that have not been reaped.
void usage_measure(Process *peak, Process live) {
    struct rusage reaped;
    getrusage(RUSAGE_CHILDREN, &reaped);
    int64_t cpu_nanos = most(cgroup_count("cpu_nanos"), cgroup_count("cpu_micros") * 1000);
    int64_t polled_millis = millis(reaped.ru_utime) + millis(reaped.ru_stime) + live.cpu_millis;
    peak->cpu_millis = most(peak->cpu_millis, cpu_nanos >= 0 ? cpu_nanos / 1000000 : polled_millis);
    peak->mem_bytes = most(peak->mem_bytes, memory_measure(live));
    peak->vmem_bytes = most(peak->vmem_bytes, most(peak->mem_bytes, live.vmem_bytes));
}

// A job that is over its memory has lost its largest process by the time that this returns.
Excess usage_excess(const Fields *order, Process *peak, Process live) {
    int64_t bytes = field_number(order, "mem", -1);
    if (bytes >= 0 && memory_enforce(bytes, live)) {
        usage_measure(peak, live);
        return (Excess){"mem", peak->mem_bytes / 1024, bytes / 1024, "kb"};
    }
    int64_t seconds = field_number(order, "cput", -1);
    int64_t cpu_millis = peak->cpu_millis * usage_factor(order, "cputmult");
    if (seconds >= 0 && cpu_millis > least(seconds, NEVER / 1000) * 1000) {
        return (Excess){"cput", (cpu_millis + 999) / 1000, seconds, ""};
    }
    return (Excess){0};
}

static void write_notice(const Fields *order, const Fields *status) {
    (void)order;
    const char *path = field(status, "stderr");
    int fd = path ? open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK) : -1;
    if (fd >= 0) {
        dprintf(fd, "=>> PBS: %s\n", field(status, "notice"));
    }
}

char *usage_notice(Excess excess) {
    return format("job killed: %s %" PRId64 "%s exceeded limit %" PRId64 "%s", excess.resource, excess.used,
                  excess.unit, excess.limit, excess.unit);
}

// Adds PBS's line to the job's error file.
void usage_announce(const Fields *order, const Fields *status, const char *notice) {
    Fields report = {0};
    fields_add_all(&report, status);
    fields_add(&report, "notice=%s", notice);
    owner_run(write_notice, order, &report, ANNOUNCE_MILLIS);
    free(report.bytes);
}
