// The launcher is the mom's resident child process, so that starting a shepherd costs only one fork. It runs until its
// standard input closes. It reads three requests. "tend RUN" starts a shepherd in that directory. "wake RUN" makes the
// shepherd that has the run's lock check for new orders. "keep DIR" starts a stream holder for the stream in that
// directory. It writes "left RUN" when a shepherd has exited, followed by a reason if the shepherd failed.
#include "shepherd.h"

#include <poll.h>
#include <sys/signalfd.h>

typedef struct Shepherd {
    struct Shepherd *next;
    pid_t pid;
    char *run;
} Shepherd;

typedef struct {
    Shepherd *shepherds;
    char input[4096];
    size_t input_size;
} Launcher;

static void start_shepherd(Launcher *launcher, const char *run) {
    pid_t self = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        _exit(shepherd_run(run, self));
    }
    if (pid < 0) {
        dprintf(STDOUT_FILENO, "left %s cannot fork: %s\n", run, strerror(errno));
        return;
    }
    Shepherd *shepherd = resize(NULL, sizeof *shepherd);
    *shepherd = (Shepherd){.next = launcher->shepherds, .pid = pid, .run = format("%s", run)};
    launcher->shepherds = shepherd;
}

// The pid comes from the kernel's record of the lock, so it is never stale. A shepherd that has no lock yet checks for
// orders when it gets the lock.
static void wake(const char *run) {
    char *path = format("%s/%s", run, LOCK_FILE);
    int fd = open(path, O_RDONLY);
    free(path);
    if (fd < 0) {
        return;
    }
    struct flock holder = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    if (fcntl(fd, F_GETLK, &holder) == 0 && holder.l_type == F_WRLCK && holder.l_pid > 0) {
        kill(holder.l_pid, WAKE_SIGNAL);
    }
    close(fd);
}

static void handle_event(Launcher *launcher, char *line) {
    const char *verb = strsep(&line, " ");
    if (line && strcmp(verb, "tend") == 0) {
        start_shepherd(launcher, line);
    } else if (line && strcmp(verb, "wake") == 0) {
        wake(line);
    } else if (line && strcmp(verb, "keep") == 0 && fork() == 0) {
        _exit(stream_holder_run(realpath(line, NULL)));
    }
}

static bool read_requests(Launcher *launcher) {
    char *line = launcher->input;
    ssize_t size = read(STDIN_FILENO, line + launcher->input_size, sizeof launcher->input - launcher->input_size);
    if (size <= 0) {
        return false;
    }
    char *limit = line + launcher->input_size + size;
    for (char *end; (end = memchr(line, '\n', limit - line)); line = end + 1) {
        *end = '\0';
        handle_event(launcher, line);
    }
    launcher->input_size = limit - line;
    memmove(launcher->input, line, launcher->input_size);
    return true;
}

static void report_end(const char *run, int status) {
    if (status == 0) {
        dprintf(STDOUT_FILENO, "left %s\n", run);
    } else {
        dprintf(STDOUT_FILENO, "left %s %s\n", run,
                WIFEXITED(status) ? strerror(WEXITSTATUS(status)) : strsignal(WTERMSIG(status)));
    }
}

static void reap(Launcher *launcher) {
    int status;
    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        Shepherd **link = &launcher->shepherds;
        while (*link && (*link)->pid != pid) {
            link = &(*link)->next;
        }
        Shepherd *ended = *link;
        if (ended) {
            report_end(ended->run, status);
            *link = ended->next;
            free(ended->run);
            free(ended);
        }
    }
}

static int watch_children(void) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child, NULL);
    return signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
}

int launcher_serve(void) {
    setsid();
    umask(077);
    reset_signals();
    Launcher launcher = {0};
    struct pollfd expand_sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                                      {.fd = watch_children(), .events = POLLIN}};
    while (expand_sources[1].fd >= 0 && (poll(expand_sources, 2, -1) >= 0 || errno == EINTR)) {
        // Requests that a dead mom left in the pipe are dropped. The next mom recovers them from the spool.
        if ((expand_sources[0].revents & POLLHUP) || (expand_sources[0].revents && !read_requests(&launcher))) {
            return 0;
        }
        struct signalfd_siginfo ignored;
        if (read(expand_sources[1].fd, &ignored, sizeof ignored) > 0) {
            reap(&launcher);
        }
    }
    perror("cannot wait for shepherds");
    return 1;
}
