// A job's cgroups. The mom knows the kernel's versions and limits, and lists in BOUNDS_FILE what to make, write and
// read; Containment.java describes it. Only the job is inside: its shepherd is never frozen, throttled or killed with
// it.
#include "shepherd.h"

#include <ftw.h>
#include <sys/eventfd.h>

#define REMOVE_MILLIS 5000
#define REMOVE_AGAIN_MICROS 2000
#define DEEPEST 16

static Fields bounds;

// Version 1 signals these when the job's cgroup, or one above it, runs out of memory.
static int job_ooms = -1, parent_ooms = -1;

#define EACH(value, key) for (char *value = field(&bounds, key); value; value = field_after(&bounds, key, value))

static void load(void) {
    free(bounds.bytes);
    bounds = (Fields){0};
    fields_load(&bounds, BOUNDS_FILE);
}

// An entry is a file's path, a newline, and some text.
static const char *split(const char *entry, char path[PATH_MAX]) {
    int length = strcspn(entry, "\n");
    snprintf(path, PATH_MAX, "%.*s", length, entry);
    return entry + length + (entry[length] != '\0');
}

static bool put(const char *entry) {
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

static char *apply(const char *key) {
    EACH(setting, key) {
        if (!put(setting)) {
            return problem("write", setting);
        }
    }
    return NULL;
}

static void attempt(const char *key) {
    EACH(setting, key) {
        put(setting);
    }
}

// Returns an eventfd, or -1.
static int listen_for_ooms(const char *directory) {
    int events = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    int control = open(format("%s/memory.oom_control", directory), O_RDONLY | O_CLOEXEC);
    bool listens =
        events >= 0 && control >= 0 && put(format("%s/cgroup.event_control\n%d %d", directory, events, control));
    close(control);
    if (!listens) {
        close(events);
    }
    return listens ? events : -1;
}

// Returns what went wrong, or NULL. Anyone may read the limits, since runtimes size themselves by them.
char *cgroup_make(void) {
    load();
    EACH(directory, "cgroup") {
        if (mkdir(directory, 0755) != 0 || chmod(directory, 0755) != 0) {
            return problem("make", directory);
        }
    }
    const char *fenced = field(&bounds, "fence");
    if (fenced && !fence_devices(fenced, field_list(&bounds, "deny"))) {
        return problem("keep other jobs' GPUs from", fenced);
    }
    const char *limited = field(&bounds, "oom_events");
    if (limited) {
        parent_ooms = listen_for_ooms(format("%s/..", limited));
        job_ooms = listen_for_ooms(limited);
    }
    char *failure = apply("set");
    attempt("try");
    return failure ? failure : apply("pin");
}

// Moves the calling process in.
bool cgroup_join(void) {
    EACH(directory, "cgroup") {
        if (!put(format("%s/cgroup.procs\n0", directory))) {
            return false;
        }
    }
    return true;
}

// These two return whether there is a freezer.
bool cgroup_freeze(void) {
    attempt("swap");
    return field(&bounds, "freeze") && put(field(&bounds, "freeze"));
}

// The mom may have given the job other CPUs meanwhile.
bool cgroup_thaw(void) {
    load();
    free(apply("pin"));
    attempt("no_swap");
    return field(&bounds, "thaw") && put(field(&bounds, "thaw"));
}

// Adds up the numbers after each of the labels, which follow the file's path on lines of their own. It is -1 if none
// begins a line of the file.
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
                count = most(count, 0) + strtoll(line + length, NULL, 10);
            }
            label += length;
        } while (*label++);
    }
    fclose(file);
    return count;
}

// The first of the counters of that name that the kernel has, or -1.
int64_t cgroup_count(const char *name) {
    EACH(counter, name) {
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

// How often the job has run into its own memory limit, or -1 if no cgroup knows. A shortage above it is signalled to
// the parent first, so the job's events are read first.
int64_t cgroup_overruns(void) {
    static int64_t own;
    if (job_ooms < 0) {
        return cgroup_count("mem_overruns");
    }
    own += take_events(job_ooms);
    own -= take_events(parent_ooms);
    return most(own, 0);
}

static int clear(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status;
    if (type == FTW_DP) {
        rmdir(path);
    } else if (strcmp(path + place->base, "cgroup.procs") == 0) {
        tree_kill_listed(path);
    }
    return 0;
}

// A cgroup is busy if its shepherd died and left processes in it, or if the job made cgroups of its own.
static bool remove_one(const char *directory, int64_t deadline) {
    while (rmdir(directory) != 0 && errno != ENOENT) {
        if (errno != EBUSY || now() >= deadline) {
            return false;
        }
        nftw(directory, clear, DEEPEST, FTW_DEPTH | FTW_PHYS);
        usleep(REMOVE_AGAIN_MICROS);
    }
    return true;
}

// Kills what is still inside. Version 1 lets no frozen process die, so it thaws first.
void cgroup_remove(Fields *result) {
    if (!bounds.bytes) {
        cgroup_thaw();
    }
    int64_t deadline = now() + REMOVE_MILLIS;
    EACH(directory, "cgroup") {
        if (!remove_one(directory, deadline)) {
            fields_add(result, "note=%s", problem("remove", directory));
        }
    }
}
