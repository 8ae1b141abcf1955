// Memory, clocks and signals.
#include "shepherd.h"

#include <stdarg.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

void *resize(void *memory, size_t size) {
    void *resized = realloc(memory, size);
    if (!resized) {
        abort();
    }
    return resized;
}

char *format(const char *form, ...) {
    va_list arguments;
    va_start(arguments, form);
    char *text;
    if (vasprintf(&text, form, arguments) < 0) {
        abort();
    }
    va_end(arguments);
    return text;
}

bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

int64_t clock_millis(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (int64_t)time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

int64_t now(void) {
    return clock_millis(CLOCK_MONOTONIC);
}

int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// Makes the system call directly, because libc refuses to reset its two internal signals, which posix_spawn leaves
// ignored.
void reset_signals(void) {
    const unsigned long default_action[8] = {0};
    for (int number = 1; number < NSIG; number++) {
        syscall(SYS_rt_sigaction, number, default_action, NULL, NSIG / CHAR_BIT);
    }
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static sigset_t shepherd_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, WAKE_SIGNAL);
    return signals;
}

void block_shepherd_signals(void) {
    sigset_t signals = shepherd_signals();
    sigprocmask(SIG_BLOCK, &signals, NULL);
}

static int await_any(sigset_t signals, int64_t deadline) {
    int64_t left = max64(0, deadline - now());
    struct timespec timeout = {.tv_sec = left / 1000, .tv_nsec = left % 1000 * 1000000};
    return sigtimedwait(&signals, NULL, &timeout);
}

// This function and await_shepherd_signal return the blocked signal that arrived, or -1 at the deadline.
int await_signal(int signal, int64_t deadline) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, signal);
    return await_any(signals, deadline);
}

int await_shepherd_signal(int64_t deadline) {
    return await_any(shepherd_signals(), deadline);
}

void die_with_parent(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) {
        _exit(1);
    }
}
