// Supervises one run until it has a result. Starting a shepherd is idempotent: any number may be started for a run, at
// any time. They take the run's lock in turn. The first claims the order file and runs the job, and a later one only
// writes the result if it is missing. That is how a restarted mom learns of a job's end, and why no job runs twice.
#include "shepherd.h"

#include <inttypes.h>
#include <sys/prctl.h>

#define SAVE_RETRY_MILLIS 1000

bool shepherd_detach(const char *directory) {
    int null = open("/dev/null", O_RDWR);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        dup2(null, fd);
    }
    return null >= 0 && close(null) == 0 && setsid() > 0 && chdir(directory) == 0;
}

// The lock is held until the process exits. A shepherd that is still waiting for it is useless without its launcher,
// and dies with it.
static int await_lock(pid_t launcher) {
    die_with_parent(launcher);
    int fd = open(LOCK_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fd < 0 || fcntl(fd, F_SETLKW, &whole) != 0) {
        return -1;
    }
    prctl(PR_SET_PDEATHSIG, 0);
    return fd;
}

// The spool is not synced, so after a reboot an order file may be truncated, or look unclaimed although its job ran.
static bool is_from_this_boot(const Fields *order) {
    Fields boot = {0};
    const char *ordered = field(order, "boot");
    return ordered && fields_load(&boot, "/proc/sys/kernel/random/boot_id") && boot.bytes &&
           strcmp(boot.bytes, format("%s\n", ordered)) == 0;
}

static void run(const Fields *order, bool is_first, Fields *result) {
    if (!is_from_this_boot(order)) {
        fields_load(result, STATUS_FILE);
        fields_add(result, "end=rebooted");
    } else if (!is_first) {
        fields_load(result, STATUS_FILE);
        cgroup_remove(result);
        cleanup_strays(order, result);
        fields_add(result, "end=lost");
    } else if (staging_begin(order, result)) {
        monitor_job(order, result);
        cgroup_remove(result);
    }
}

// Retries while the disk is full, so that the job's exit status is not lost.
static bool save(const Fields *result) {
    while (!fields_save(result, RESULT_FILE)) {
        if ((errno != ENOSPC && errno != EDQUOT) || await_signal(SIGTERM, now() + SAVE_RETRY_MILLIS) == SIGTERM) {
            return false;
        }
    }
    return true;
}

// Returns 0, or the errno that prevented it from writing a result.
int shepherd_run(const char *directory, pid_t launcher) {
    block_shepherd_signals();
    int lock = shepherd_detach(directory) ? await_lock(launcher) : -1;
    if (lock < 0) {
        return errno;
    }
    if (exists(RESULT_FILE)) {
        return 0;
    }
    if (ftruncate(lock, 0) != 0 || dprintf(lock, "%d\n", getpid()) < 0) {
        return errno;
    }
    bool is_first = rename(ORDER_FILE, TAKEN_FILE) == 0;
    Fields order = {0};
    if (!fields_load(&order, TAKEN_FILE)) {
        return errno;
    }
    Fields result = {0};
    locks_open(&order);
    run(&order, is_first, &result);
    if (field(&order, "boot")) { // This is the last field, so the order file is complete.
        staging_end(&order, &result);
        cleanup_tmpdir(&order, &result);
    }
    fields_add(&result, "ended_at=%" PRId64, clock_millis(CLOCK_REALTIME) / 1000);
    return save(&result) ? 0 : errno;
}
