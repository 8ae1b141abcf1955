// Manages a job's cgroups. The mom knows the cgroup versions and the limits, and lists in BOUNDS_FILE what to create,
// write and read; JobCgroupSettings.java describes the fields. Only the job is inside the cgroups, so its shepherd is
// never frozen, throttled or killed with it.
#include "shepherd.h"

#include <ftw.h>
#include <sys/eventfd.h>

#define REMOVE_TIMEOUT_MILLIS 5000
#define REMOVE_RETRY_MICROS 2000
#define MAX_OPEN_DIRECTORIES 16

static Fields bounds;

// Eventfds that cgroup v1 signals when the job's cgroup, or an ancestor, runs out of memory.
static int job_ooms = -1, parent_ooms = -1;

#define FOR_EACH_BOUND(value, key)                                                                                     \
    for (char *value = field(&bounds, key); value; value = field_after(&bounds, key, value))

static void load(void) {
    free(bounds.bytes);
    bounds = (Fields){0};
    fields_load(&bounds, BOUNDS_FILE);
}

// Splits an entry, which is a file's path, a newline and some text. Fills in the path and returns the text.
static const char *split(const char *entry, char path[PATH_MAX]) {
    int length = strcspn(entry, "\n");
    snprintf(path, PATH_MAX, "%.*s", length, entry);
    return entry + length + (entry[length] != '\0');
}

static bool write_setting(const char *entry) {
    char path[PATH_MAX];
    const char *text = split(entry, path);
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    bool written = write(fd, text, strlen(text)) >= 0;
    return close(fd) == 0 && written;
}

static char *problem(const char *verb, const char *entry) {
    char path[PATH_MAX];
    split(entry, path);
    return format("cannot %s %s: %s", verb, path, strerror(errno));
}

static char *apply_settings(const char *key) {
    FOR_EACH_BOUND(setting, key) {
        if (!write_setting(setting)) {
            return problem("write", setting);
        }
    }
    return NULL;
}

static void try_settings(const char *key) {
    FOR_EACH_BOUND(setting, key) {
        write_setting(setting);
    }
}

// Returns an eventfd, or -1.
static int listen_for_ooms(const char *directory) {
    int events = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int control = open(format("%s/memory.oom_control", directory), O_RDONLY | O_CLOEXEC);
    bool listens = events >= 0 && control >= 0 &&
                   write_setting(format("%s/cgroup.event_control\n%d %d", directory, events, control));
    close(control);
    if (!listens) {
        close(events);
    }
    return listens ? events : -1;
}

// Creates and configures the cgroups. Returns an error message, or NULL. The limits are world-readable, because
// language runtimes size themselves by them.
char *cgroup_create(void) {
    load();
    FOR_EACH_BOUND(directory, "cgroup") {
        if (mkdir(directory, 0755) != 0 || chmod(directory, 0755) != 0) {
            return problem("make", directory);
        }
    }
    const char *filtered_cgroup = field(&bounds, "fence");
    if (filtered_cgroup && !device_filter_attach(filtered_cgroup, field_list(&bounds, "deny"))) {
        return problem("keep other jobs' GPUs from", filtered_cgroup);
    }
    const char *limited = field(&bounds, "oom_events");
    if (limited) {
        parent_ooms = listen_for_ooms(format("%s/..", limited));
        job_ooms = listen_for_ooms(limited);
    }
    char *failure = apply_settings("set");
    try_settings("try");
    return failure ? failure : apply_settings("pin");
}

// Moves the calling process into the job's cgroups.
bool cgroup_join(void) {
    FOR_EACH_BOUND(directory, "cgroup") {
        if (!write_setting(format("%s/cgroup.procs\n0", directory))) {
            return false;
        }
    }
    return true;
}

// This function and cgroup_thaw return whether a cgroup freezer is available.
bool cgroup_freeze(void) {
    try_settings("swap");
    return field(&bounds, "freeze") && write_setting(field(&bounds, "freeze"));
}

// Reloads the bounds file first, because the mom may have assigned other CPUs during the suspension.
bool cgroup_thaw(void) {
    load();
    free(apply_settings("pin"));
    try_settings("no_swap");
    return field(&bounds, "thaw") && write_setting(field(&bounds, "thaw"));
}

// Reads a counter from a file. The entry is the file's path followed by labels, one on each line. Returns the sum of
// the numbers that follow those labels in the file, or -1 if no line of the file begins with one.
int64_t read_counter(const char *entry) {
    char path[PATH_MAX];
    const char *labels = split(entry, path);
    int64_t count = -1;
    FILE *file = fopen(path, "re");
    if (!file) {
        return count;
    }
    for (char line[256]; fgets(line, sizeof line, file);) {
        const char *label = labels;
        do {
            size_t length = strcspn(label, "\n");
            if (strncmp(line, label, length) == 0) {
                count = max64(count, 0) + strtoll(line + length, NULL, 10);
            }
            label += length;
        } while (*label++);
    }
    fclose(file);
    return count;
}

// Returns the first counter of that name that the kernel provides, or -1.
int64_t cgroup_read_counter(const char *name) {
    FOR_EACH_BOUND(counter, name) {
        int64_t count = read_counter(counter);
        if (count >= 0) {
            return count;
        }
    }
    return -1;
}

static int64_t take_events(int fd) {
    eventfd_t count;
    return eventfd_read(fd, &count) == 0 ? (int64_t)count : 0;
}

// Returns how often the job has hit its own memory limit, or -1 if no cgroup counts that. An OOM in an ancestor is
// signalled to both cgroups, the parent first, so the job's events are read first and the parent's are subtracted.
int64_t cgroup_oom_count(void) {
    static int64_t own;
    if (job_ooms < 0) {
        return cgroup_read_counter("mem_overruns");
    }
    own += take_events(job_ooms);
    own -= take_events(parent_ooms);
    return max64(own, 0);
}

static int clear_cgroup_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    if (type == FTW_DP) {
        rmdir(path);
    } else if (strcmp(path + place->base, "cgroup.procs") == 0) {
        tree_kill_listed(path);
    }
    return 0;
}

// Removes a cgroup, retrying while it is busy. It is busy if its shepherd died and left processes in it, or if the job
// created child cgroups.
static bool remove_one(const char *directory, int64_t deadline) {
    while (rmdir(directory) != 0 && errno != ENOENT) {
        if (errno != EBUSY || now() >= deadline) {
            return false;
        }
        nftw(directory, clear_cgroup_entry, MAX_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
        usleep(REMOVE_RETRY_MICROS);
    }
    return true;
}

// Kills any remaining processes and removes the cgroups. It thaws them first, because a frozen process cannot die in
// cgroup v1.
void cgroup_remove(Fields *result) {
    if (!bounds.bytes) {
        cgroup_thaw();
    }
    int64_t deadline = now() + REMOVE_TIMEOUT_MILLIS;
    FOR_EACH_BOUND(directory, "cgroup") {
        if (!remove_one(directory, deadline)) {
            fields_add(result, "note=%s", problem("remove", directory));
        }
    }
}
