// Passes a stream's descriptors to the process that is to use them, over a socket in the run's directory.
#include "shepherd.h"

#include <sys/socket.h>
#include <sys/un.h>

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(StreamFds))];
} FdControlMessage;

static struct sockaddr_un socket_address(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    return address;
}

// Returns a bound Unix socket, or -1. The umask restricts access to the mom's user.
int socket_bind_unix(const char *name, int type) {
    struct sockaddr_un address = socket_address(name);
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    return fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 ? fd : -1;
}

bool socket_send_fds(int socket, const int *fds, int count) {
    size_t size = count * sizeof *fds;
    FdControlMessage rights = {
        .header = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), fds, size);
    return sendmsg(socket, &(struct msghdr){.msg_control = &rights, .msg_controllen = CMSG_SPACE(size)},
                   MSG_NOSIGNAL) == 0;
}

// Does not block. Returns the number of descriptors received.
int socket_receive_fds(int socket, int fds[MAX_PASSED_FDS]) {
    FdControlMessage rights = {0};
    struct msghdr message = {.msg_control = &rights, .msg_controllen = CMSG_LEN(sizeof(StreamFds))};
    if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0 || rights.header.cmsg_len < CMSG_LEN(0)) {
        return 0;
    }
    size_t size = rights.header.cmsg_len - CMSG_LEN(0);
    memcpy(fds, CMSG_DATA(&rights.header), size);
    return size / sizeof *fds;
}

bool stream_fds_send(const char *name, StreamFds ends) {
    struct sockaddr_un address = socket_address(name);
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    bool sent = connect(fd, (struct sockaddr *)&address, sizeof address) == 0 &&
                socket_send_fds(fd, (int[]){ends.in, ends.out, ends.err, ends.order, ends.report}, MAX_PASSED_FDS);
    close(fd);
    return sent;
}

// Does not block. If only some descriptors arrive, because this process has run out, they are closed so that the sender
// notices.
bool stream_fds_receive(int socket, StreamFds *ends) {
    int fds[MAX_PASSED_FDS];
    int count = socket_receive_fds(socket, fds);
    if (count == MAX_PASSED_FDS) {
        memcpy(ends, fds, sizeof *ends);
        return true;
    }
    while (count > 0) {
        close(fds[--count]);
    }
    return false;
}

// Makes the descriptors the caller's standard streams. A terminal becomes its controlling terminal, so the caller must
// be a session leader.
void stream_fds_use_as_stdio(StreamFds ends) {
    dup2(ends.in, STDIN_FILENO);
    dup2(ends.out, STDOUT_FILENO);
    dup2(ends.err, STDERR_FILENO);
    if (isatty(STDIN_FILENO)) {
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
}

// Closes all the descriptors except the report.
void stream_fds_close(StreamFds ends) {
    close(ends.in);
    close(ends.out);
    close(ends.err);
    close(ends.order);
}
