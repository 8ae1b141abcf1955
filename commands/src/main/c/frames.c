// Sends and receives frames. A frame is a type byte, then a tag and a size of four bytes each in network order, then
// the payload.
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
enum { HEADER_BYTES = 9, MAX_FRAME_BYTES = 48 << 20 };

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

static uint32_t read_uint32(const char *bytes) {
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return ntohl(number);
}

// Returns the number at the start of the payload, or 0 if the payload is too short.
uint32_t leading_number(const struct frame *frame) {
    return frame->size < sizeof(uint32_t) ? 0 : read_uint32(frame->payload);
}

void fail_on_bad_frame(void) {
    fail(1, "the agent is of another version; restart it");
}

// Returns whether the payload has the fields that its frame type requires.
static bool has_required_fields(const struct frame *frame) {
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

// Returns false when the link has closed. Otherwise the caller must free the payload.
bool receive_frame(int link, struct frame *frame) {
    char header[HEADER_BYTES];
    if (!read_all(link, header, sizeof header)) {
        return false;
    }
    *frame =
        (struct frame){.type = (uint8_t)header[0], .tag = read_uint32(header + 1), .size = read_uint32(header + 5)};
    if (frame->size > MAX_FRAME_BYTES) {
        fail_on_bad_frame();
    }
    frame->payload = calloc((size_t)frame->size + 1, 1);
    if (frame->payload == NULL) {
        fail(1, "out of memory");
    }
    if (!read_all(link, frame->payload, frame->size)) {
        free(frame->payload);
        return false;
    }
    if (!has_required_fields(frame)) {
        fail_on_bad_frame();
    }
    return true;
}

// A closed link is not reported here. The next receive detects it, after any frames that arrived before the close.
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

// Replies with the payload on success, and otherwise with the error message for errno.
void send_result(int link, uint32_t tag, bool succeeded, const void *payload, size_t size) {
    if (succeeded) {
        send_frame(link, REPLY, tag, payload, size);
    } else {
        const char *reason = strerror(errno);
        send_frame(link, FAILED, tag, reason, strlen(reason));
    }
}
