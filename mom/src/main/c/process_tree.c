// Measures and signals a job's processes. The shepherd is a subreaper, so they all stay its descendants.
#include "shepherd.h"

#include <dirent.h>

typedef struct {
    pid_t *pids;
    size_t count;
} Pids;

static pid_t excluded_pid;

// Excludes one child of the shepherd, which is not part of the job, from all later measurements and signals.
void tree_exclude(pid_t pid) {
    excluded_pid = pid;
}

static int64_t mapped_bytes(pid_t pid) {
    char entry[64];
    snprintf(entry, sizeof entry, "/proc/%d/status\nRssFile:", pid);
    return max64(0, read_counter(entry)) * 1024;
}

bool process_read(pid_t pid, Process *process) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    Fields stat = {0};
    // The process name, in parentheses, may contain any character. proc(5) lists the fields after it.
    const char *rest = fields_load(&stat, path) && stat.bytes ? strrchr(stat.bytes, ')') : NULL;
    long long user, system, children_user, children_system, started, vmem, pages;
    bool whole = rest && sscanf(rest,
                                ") %*s %*s %*s %d %*s %*s %*s %*s %*s %*s %*s %lld %lld %lld %lld"
                                " %*s %*s %*s %*s %lld %lld %lld",
                                &process->session, &user, &system, &children_user, &children_system, &started, &vmem,
                                &pages) == 8;
    free(stat.bytes);
    if (whole) {
        long ticks = sysconf(_SC_CLK_TCK);
        process->started_millis = started * 1000 / ticks;
        process->cpu_millis = (user + system + children_user + children_system) * 1000 / ticks;
        process->mapped_bytes = mapped_bytes(pid);
        process->mem_bytes = max64(0, pages * sysconf(_SC_PAGESIZE) - process->mapped_bytes);
        process->vmem_bytes = vmem;
    }
    return whole;
}

static void add_listed(Pids *found, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file) {
        return;
    }
    for (pid_t pid; fscanf(file, "%d", &pid) == 1;) {
        if (pid > 0 && pid != excluded_pid) { // A cgroup lists a process of another pid namespace as 0.
            found->pids = resize(found->pids, (found->count + 1) * sizeof pid);
            found->pids[found->count++] = pid;
        }
    }
    fclose(file);
}

static void add_children(Pids *found, pid_t parent) {
    char path[64 + NAME_MAX];
    snprintf(path, sizeof path, "/proc/%d/task", parent);
    DIR *threads = opendir(path);
    if (!threads) {
        return;
    }
    for (struct dirent *thread; (thread = readdir(threads));) {
        if (thread->d_name[0] != '.') {
            snprintf(path, sizeof path, "/proc/%d/task/%s/children", parent, thread->d_name);
            add_listed(found, path);
        }
    }
    closedir(threads);
}

bool tree_is_empty(void) {
    Pids children = {0};
    add_children(&children, getpid());
    free(children.pids);
    return children.count == 0;
}

// Lists the descendants, parents before children. If frozen is set, each is stopped before its children are listed, so
// that it cannot fork an unseen child, or reap one whose pid is then reused by an unrelated process.
static Pids descendants(pid_t root, bool frozen) {
    Pids found = {0};
    add_children(&found, root);
    for (size_t i = 0; i < found.count; i++) {
        if (frozen) {
            kill(found.pids[i], SIGSTOP);
        }
        add_children(&found, found.pids[i]);
    }
    return found;
}

static void signal_children_first(Pids tree, int signal) {
    for (size_t i = tree.count; i > 0; i--) {
        kill(tree.pids[i - 1], signal);
    }
}

// Returns the total usage of the descendants that have not been reaped.
Process tree_total(void) {
    Process total = {0};
    Pids tree = descendants(getpid(), false);
    for (size_t i = 0; i < tree.count; i++) {
        Process process;
        if (process_read(tree.pids[i], &process)) {
            total.cpu_millis += process.cpu_millis;
            total.mem_bytes += process.mem_bytes;
            total.mapped_bytes = max64(total.mapped_bytes, process.mapped_bytes);
            total.vmem_bytes += process.vmem_bytes;
        }
    }
    free(tree.pids);
    return total;
}

static int64_t pss_bytes(pid_t pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/smaps_rollup", pid);
    FILE *file = fopen(path, "re");
    if (!file) {
        Process process;
        return process_read(pid, &process) ? process.mem_bytes : 0;
    }
    long long all = 0, of_files = 0;
    for (char line[256]; fgets(line, sizeof line, file);) {
        sscanf(line, "Pss: %lld", &all);
        sscanf(line, "Pss_File: %lld", &of_files);
    }
    fclose(file);
    return (all - of_files) * 1024;
}

// Returns the descendants' proportional set size (PSS), which counts each shared page once, without file-backed pages.
// It is slow.
int64_t tree_pss_bytes(LargestProcess *largest) {
    int64_t total = 0;
    *largest = (LargestProcess){0};
    Pids tree = descendants(getpid(), false);
    for (size_t i = 0; i < tree.count; i++) {
        int64_t bytes = pss_bytes(tree.pids[i]);
        total += bytes;
        if (bytes > largest->bytes) {
            *largest = (LargestProcess){tree.pids[i], bytes};
        }
    }
    free(tree.pids);
    return total;
}

// A process that is forked or orphaned meanwhile can be missed, so callers repeat this.
void tree_stop(void) {
    free(descendants(getpid(), true).pids);
}

// Parents are continued last, so that a shell does not see its children as stopped.
void tree_continue(void) {
    Pids tree = descendants(getpid(), false);
    signal_children_first(tree, SIGCONT);
    free(tree.pids);
}

void tree_signal(int signal, pid_t spared) {
    Pids tree = descendants(getpid(), false);
    for (size_t i = 0; i < tree.count;
         i++) { // Parents come first, so that none reacts to a child's death before its own signal.
        if (tree.pids[i] != spared) {
            kill(tree.pids[i], signal);
        }
    }
    free(tree.pids);
}

// Each existing process gets one SIGTERM. Processes that a signal handler starts get none.
void tree_terminate(void) {
    Pids tree = descendants(getpid(), true);
    signal_children_first(tree, SIGTERM);
    signal_children_first(tree, SIGCONT);
    free(tree.pids);
}

// Kills the descendants of root. One that is orphaned meanwhile can be missed, so callers repeat this.
void tree_kill(pid_t root) {
    Pids tree = descendants(root, true);
    signal_children_first(tree, SIGKILL);
    free(tree.pids);
}

// Kills the processes whose pids a file lists.
void tree_kill_listed(const char *path) {
    Pids listed = {0};
    add_listed(&listed, path);
    signal_children_first(listed, SIGKILL);
    free(listed.pids);
}
