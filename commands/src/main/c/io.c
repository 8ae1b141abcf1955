// Frames: a type byte, then a tag and a size of four bytes each in network order, then the payload.
#include "relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

// RelayLink.java has the same limit.
enum { HEADER_BYTES = 9, LARGEST_FRAME_BYTES = 48 << 20 };

const char *command_name;

void fail(int status, const char *format, ...) {
    set_raw(false);
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s: ", command_name);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    exit(status);
}

bool write_all(int fd, const char *bytes, size_t size) {
    while (size > 0) {
        ssize_t written = write(fd, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool read_all(int link, char *bytes, size_t size) {
    while (size > 0) {
        ssize_t count = read(link, bytes, size);
        if (count > 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            return false;
        }
    }
    return true;
}

static uint32_t number_at(const char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

// The number that the payload starts with.
uint32_t number_in(const struct frame *frame) {
    return frame->size < sizeof(uint32_t) ? 0 : number_at(frame->payload);
}

void refuse_frame(void) {
    fail(1, "the agent is of another version; restart it");
}

// Whether the payload has the parts that its type promises.
static bool is_whole(const struct frame *frame) {
    switch (frame->type) {
    case READ_FILE:
    case RAW:
    case CATCH:
    case CHECKPOINT:
    case DETACH:
    case EXIT:
        return frame->size >= sizeof(uint32_t);
    case WRITE_FILE:
        return strlen(frame->payload) < frame->size;
    default:
        return true;
    }
}

// False when the link has closed. Otherwise the caller frees the payload.
bool receive_frame(int link, struct frame *frame) {
    char header[HEADER_BYTES];
    if (!read_all(link, header, sizeof header)) {
        return false;
    }
    *frame = (struct frame){.type = (uint8_t)header[0], .tag = number_at(header + 1), .size = number_at(header + 5)};
    if (frame->size > LARGEST_FRAME_BYTES) {
        refuse_frame();
    }
    frame->payload = calloc((size_t)frame->size + 1, 1);
    if (frame->payload == NULL) {
        fail(1, "out of memory");
    }
    if (!read_all(link, frame->payload, frame->size)) {
        free(frame->payload);
        return false;
    }
    if (!is_whole(frame)) {
        refuse_frame();
    }
    return true;
}

// A closed link is not reported here: the next receive finds it, after any frames that came before the close.
void send_frame(int link, uint8_t type, uint32_t tag, const void *payload, size_t size) {
    uint32_t numbers[] = {htonl(tag), htonl((uint32_t)size)};
    size_t total = HEADER_BYTES + size;
    char *bytes = malloc(total);
    if (bytes == NULL) {
        fail(1, "out of memory");
    }
    bytes[0] = (char)type;
    memcpy(bytes + 1, numbers, sizeof numbers);
    memcpy(bytes + HEADER_BYTES, payload, size);
    for (size_t sent = 0; sent < total;) {
        ssize_t count = send(link, bytes + sent, total - sent, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) {
            break;
        }
        sent += count < 0 ? 0 : (size_t)count;
    }
    free(bytes);
}

// Replies with the payload, or with the reason in errno.
void send_outcome(int link, uint32_t tag, bool succeeded, const void *payload, size_t size) {
    if (succeeded) {
        send_frame(link, REPLY, tag, payload, size);
    } else {
        const char *reason = strerror(errno);
        send_frame(link, FAILED, tag, reason, strlen(reason));
    }
}
