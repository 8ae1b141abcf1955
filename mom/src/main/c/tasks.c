// Starts tasks as children of the shepherd, so that they are measured, limited, suspended and killed with the job.
#include "shepherd.h"

#include <sys/socket.h>

typedef struct Task {
    struct Task *next;
    pid_t pid;
    int report;
} Task;

// Global state is safe here, because each shepherd process has a single run.
static int listener = -1;
static Task *tasks;
static int64_t started;

// MSG_NOSIGNAL prevents a SIGPIPE in the shepherd if the stream holder has exited.
static void report_field(int report, const char *key, int value) {
    char *text = format("%s=%d", key, value);
    send(report, text, strlen(text) + 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    free(text);
}

// Opens the socket for tasks. From then on, each new task sends the shepherd WAKE_SIGNAL.
void tasks_listen(void) {
    listener = socket_bind_unix(TASKS_SOCKET, SOCK_DGRAM);
    fcntl(listener, F_SETOWN, getpid());
    fcntl(listener, F_SETSIG, WAKE_SIGNAL);
    fcntl(listener, F_SETFL, O_ASYNC);
}

void tasks_start_pending(const Fields *order) {
    pid_t shepherd = getpid();
    for (StreamFds ends; stream_fds_receive(listener, &ends); stream_fds_close(ends)) {
        int64_t number = field_number(order, "first_task", 0) + started++;
        pid_t pid = fork();
        if (pid == 0) {
            leader_start_task(order, shepherd, ends, number);
        }
        if (pid < 0) {
            close(ends.report);
            continue;
        }
        report_field(ends.report, "session", pid);
        Task *task = resize(NULL, sizeof *task);
        *task = (Task){.next = tasks, .pid = pid, .report = ends.report};
        tasks = task;
    }
}

void tasks_reaped(pid_t pid, int status) {
    Task **link = &tasks;
    while (*link && (*link)->pid != pid) {
        link = &(*link)->next;
    }
    Task *task = *link;
    if (task) {
        report_field(task->report, "code", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        shutdown(task->report, SHUT_WR);
        close(task->report);
        *link = task->next;
        free(task);
    }
}
