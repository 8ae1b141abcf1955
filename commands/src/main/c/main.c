#include "relay.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Limits restarts, so that an agent that drops every link cannot keep the relay in an endless loop.
enum { MAX_RUNS = 1000 };

// Opens /dev/null on any standard stream that is closed. Otherwise the link could get that descriptor and receive the
// stream's output.
static void ensure_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            _exit(1);
        }
    }
}

int main(int argc, char **argv) {
    if (argc < 1) {
        return 2;
    }
    command_name = basename(argv[0]);
    ensure_standard_streams();

    struct progress progress = {.can_restart = true};
    bool had_jvm = false;
    for (int run = 0; run < MAX_RUNS && (progress.can_restart || progress.checkpoint.payload != NULL); run++) {
        int link = connect_to_agent(leading_number(&progress.checkpoint));
        if (link < 0 && had_jvm) {
            break;
        }
        had_jvm = link < 0;
        link = had_jvm ? start_jvm() : link;
        send_start(link, argv + 1, &progress.checkpoint);
        serve(link, &progress, !had_jvm && is_status_command());
    }
    fail(CANNOT_CONNECT, "cannot connect to server (the %s ended before the command did)", had_jvm ? "JVM" : "agent");
}
