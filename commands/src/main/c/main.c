#include "relay.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

// Keeps an agent that drops every link from holding the relay in a loop.
enum { MOST_RUNS = 1000 };

// Otherwise the link could take the number of a closed stream, and get its output.
static void fill_standard_streams(void) {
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
    fill_standard_streams();

    struct progress progress = {.untouched = true};
    bool had_jvm = false;
    for (int run = 0; run < MOST_RUNS && (progress.untouched || progress.checkpoint.payload != NULL); run++) {
        int link = dial_agent(number_in(&progress.checkpoint));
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
