// Handles raw mode and signals. They share a file because the terminal must be restored when a signal ends the relay.
#include "relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

static struct termios cooked;
static volatile sig_atomic_t is_raw;
static volatile sig_atomic_t caught;
static int signal_pipe[2];

void set_raw(bool raw) {
    if (raw && !is_raw && tcgetattr(STDIN_FILENO, &cooked) == 0) {
        struct termios mode = cooked;
        cfmakeraw(&mode);
        is_raw = true;
        tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
    } else if (!raw && is_raw) {
        tcsetattr(STDIN_FILENO, TCSADRAIN, &cooked);
        is_raw = false;
    }
}

void describe_terminal(int link, uint32_t tag) {
    struct winsize size = {0};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) {
        ioctl(STDIN_FILENO, TIOCGWINSZ, &size);
    }
    uint32_t facts[] = {htonl((uint32_t)isatty(STDIN_FILENO)), htonl((uint32_t)isatty(STDOUT_FILENO)),
                        htonl(size.ws_col), htonl(size.ws_row)};
    send_frame(link, REPLY, tag, facts, sizeof facts);
}

static void on_signal(int number) {
    int saved_errno = errno;
    if (caught & (1 << number)) {
        char byte = (char)number;
        // If the pipe is full, enough signals are already pending, so this one can be dropped.
        (void)!write(signal_pipe[1], &byte, 1);
    } else if (number != SIGWINCH) {
        set_raw(false);
        signal(number, SIG_DFL);
        raise(number);
    }
    errno = saved_errno;
}

// Returns a descriptor that gives one byte for each caught signal. A signal that was inherited as ignored stays
// ignored.
int watch_signals(void) {
    static const int watched[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGWINCH};
    static bool watching;
    if (watching) {
        return signal_pipe[0];
    }
    watching = true;
    if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        fail(1, "cannot make a pipe: %s", strerror(errno));
    }
    for (size_t i = 0; i < sizeof watched / sizeof *watched; i++) {
        struct sigaction action;
        if (sigaction(watched[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaction(watched[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
        }
    }
    return signal_pipe[0];
}

// Bit N stands for signal N.
void catch_signals(uint32_t mask) {
    caught = (sig_atomic_t)mask;
}
