// Starts tasks as children of the shepherd, so that they are measured, limited, suspended and killed with the job.
#include "shepherd.h"

#include <sys/socket.h>

typedef struct Task {
    struct Task *next;
    pid_t pid;
    int report;
} Task;

// A shepherd has one run.
static int door = -1;
static Task *tasks;
static int64_t started;

// A keeper that has gone must not cost the shepherd a SIGPIPE.
static void tell(int report, const char *key, int value) {
    char *text = format("%s=%d", key, value);
    send(report, text, strlen(text) + 1, MSG_NOSIGNAL | MSG_DONTWAIT);
    free(text);
}

// From now on, a task that arrives wakes the shepherd.
void tasks_listen(void) {
    door = socket_bound(TASKS_SOCKET, SOCK_DGRAM);
    fcntl(door, F_SETOWN, getpid());
    fcntl(door, F_SETSIG, WAKE_SIGNAL);
    fcntl(door, F_SETFL, O_ASYNC);
}

void tasks_admit(const Fields *order) {
    pid_t shepherd = getpid();
    for (Ends ends; handover_receive(door, &ends); handover_release(ends)) {
        int64_t number = field_number(order, "first_task", 0) + started++;
        pid_t pid = fork();
        if (pid == 0) {
            leader_start_task(order, shepherd, ends, number);
        }
        if (pid < 0) {
            close(ends.report);
            continue;
        }
        tell(ends.report, "session", pid);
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
        tell(task->report, "code", WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
        shutdown(task->report, SHUT_WR);
        close(task->report);
        *link = task->next;
        free(task);
    }
}
