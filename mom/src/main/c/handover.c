// Passes a stream's descriptors to the process that is to use them, over a socket in the run's directory.
#include "shepherd.h"

#include <sys/socket.h>
#include <sys/un.h>

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(Ends))];
} Rights;

static struct sockaddr_un socket_address(const char *name) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    return address;
}

// The umask keeps out all but the mom's user.
int socket_bound(const char *name, int type) {
    struct sockaddr_un address = socket_address(name);
    int fd = socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    return fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0 ? fd : -1;
}

bool handover_send(const char *name, Ends ends) {
    struct sockaddr_un address = socket_address(name);
    Rights rights = {.header = {.cmsg_len = CMSG_LEN(sizeof ends), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    memcpy(CMSG_DATA(&rights.header), &ends, sizeof ends);
    struct msghdr message = {
        .msg_name = &address, .msg_namelen = sizeof address, .msg_control = &rights, .msg_controllen = sizeof rights};
    int fd = socket(AF_UNIX, SOCK_DGRAM, 0);
    bool sent = sendmsg(fd, &message, 0) == 0;
    close(fd);
    return sent;
}

// Does not wait. What comes in part, for lack of descriptors, is closed, and its sender sees that.
bool handover_receive(int socket, Ends *ends) {
    Rights rights = {0};
    struct msghdr message = {.msg_control = &rights, .msg_controllen = sizeof rights};
    if (recvmsg(socket, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0) {
        return false;
    }
    if (rights.header.cmsg_len == CMSG_LEN(sizeof *ends)) {
        memcpy(ends, CMSG_DATA(&rights.header), sizeof *ends);
        return true;
    }
    for (size_t i = 0; CMSG_LEN(i * sizeof(int)) < rights.header.cmsg_len; i++) {
        close(((int *)CMSG_DATA(&rights.header))[i]);
    }
    return false;
}

// A terminal becomes the controlling one of the caller, which leads a session.
void handover_adopt(Ends ends) {
    dup2(ends.in, STDIN_FILENO);
    dup2(ends.out, STDOUT_FILENO);
    dup2(ends.err, STDERR_FILENO);
    if (isatty(STDIN_FILENO)) {
        ioctl(STDIN_FILENO, TIOCSCTTY, 0);
    }
}

// Closes all but the report.
void handover_release(Ends ends) {
    close(ends.in);
    close(ends.out);
    close(ends.err);
    close(ends.order);
}
