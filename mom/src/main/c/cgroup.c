// A job's cgroups. The mom knows the kernel's versions and limits, and lists in BOUNDS_FILE what to make, write and
// read; Containment.java describes it. Only the job is inside: its shepherd is never frozen, throttled or killed with
// it.
#include "shepherd.h"

#include <ftw.h>

#define REMOVE_MILLIS 5000
#define REMOVE_AGAIN_MICROS 2000
#define DEEPEST 16

static Fields bounds;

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

static int64_t read_count(const char *entry) {
    char path[PATH_MAX];
    const char *label = split(entry, path);
    int64_t count = -1;
    FILE *file = fopen(path, "re");
    if (!file) {
        return count;
    }
    for (char line[256]; count < 0 && fgets(line, sizeof line, file);) {
        if (strncmp(line, label, strlen(label)) == 0) {
            count = strtoll(line + strlen(label), NULL, 10);
        }
    }
    fclose(file);
    return count;
}

// The first of the counters of that name that the kernel has, or -1.
int64_t cgroup_count(const char *name) {
    EACH(counter, name) {
        int64_t count = read_count(counter);
        if (count >= 0) {
            return count;
        }
    }
    return -1;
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
