// Does what the command asks, until it exits or the link closes.
#include "relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_INPUTS = 16, CHUNK_BYTES = 64 << 10 };

// Something to read. A read waits in poll, so that output and signals go on meanwhile.
struct input {
    bool open;
    int fd;
    bool is_regular_file;
    // The tag of the READ that waits for it, or 0.
    uint32_t wanted;
};

struct session {
    int link;
    struct progress *progress;
    // What an earlier run of this command printed, and this one will print again.
    uint64_t repeated_bytes;
    // Stdin comes first.
    struct input inputs[MOST_INPUTS];
};

static void print(struct session *session, const struct frame *frame) {
    size_t skipped = session->repeated_bytes < frame->size ? session->repeated_bytes : frame->size;
    session->repeated_bytes -= skipped;
    session->progress->stdout_bytes += frame->size - skipped;
    if (!write_all(STDOUT_FILENO, frame->payload + skipped, frame->size - skipped)) {
        fail(1, "cannot write to standard output: %s", strerror(errno));
    }
}

static void open_input(struct session *session, const struct frame *frame) {
    uint32_t handle = 0;
    while (handle < MOST_INPUTS && session->inputs[handle].open) {
        handle++;
    }
    errno = EMFILE;
    int fd = handle < MOST_INPUTS ? open(frame->payload, O_RDONLY | O_CLOEXEC | O_NOCTTY) : -1;
    if (fd >= 0) {
        struct stat status;
        bool is_regular_file = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
        session->inputs[handle] = (struct input){.open = true, .fd = fd, .is_regular_file = is_regular_file};
    }
    send_outcome(session->link, frame->tag, fd >= 0, &(uint32_t){htonl(handle)}, sizeof handle);
}

static void close_input(struct input *input) {
    if (input->open && input->fd != STDIN_FILENO) {
        close(input->fd);
        *input = (struct input){0};
    }
}

static void read_input(struct session *session, struct input *input) {
    static char chunk[CHUNK_BYTES];
    ssize_t count = read(input->fd, chunk, sizeof chunk);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        return;
    }
    session->progress->untouched &= input->is_regular_file;
    send_outcome(session->link, input->wanted, count >= 0, chunk, (size_t)count);
    input->wanted = 0;
}

static void write_file(int link, const struct frame *frame) {
    size_t start = strlen(frame->payload) + 1;
    int fd = open(frame->payload, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    bool written = fd >= 0 && write_all(fd, frame->payload + start, frame->size - start);
    send_outcome(link, frame->tag, fd >= 0 && close(fd) == 0 && written, "", 0);
}

static void tell_if_directory(int link, const struct frame *frame) {
    struct stat status;
    char answer = stat(frame->payload, &status) == 0 && S_ISDIR(status.st_mode);
    send_frame(link, REPLY, frame->tag, &answer, 1);
}

static void obey(struct session *session, struct frame *frame) {
    struct progress *progress = session->progress;
    struct input *input = &session->inputs[number_in(frame) % MOST_INPUTS];
    switch (frame->type) {
    case STDOUT:
        progress->untouched = false;
        print(session, frame);
        break;
    case STDERR:
        progress->untouched = false;
        write_all(STDERR_FILENO, frame->payload, frame->size);
        break;
    case OPEN:
        open_input(session, frame);
        break;
    case READ:
        input->wanted = input->open ? frame->tag : 0;
        break;
    case CLOSE:
        close_input(input);
        break;
    case WRITE_FILE:
        progress->untouched = false;
        write_file(session->link, frame);
        break;
    case IS_DIRECTORY:
        tell_if_directory(session->link, frame);
        break;
    case TERMINAL:
        describe_terminal(session->link, frame->tag);
        break;
    case RAW:
        set_raw(number_in(frame) != 0);
        break;
    case CATCH:
        catch_signals(number_in(frame));
        break;
    case CHECKPOINT:
        free(progress->checkpoint.payload);
        progress->checkpoint = *frame;
        frame->payload = NULL;
        break;
    case CHANGING:
        progress->untouched = false;
        break;
    case EXIT:
        set_raw(false);
        exit((int)number_in(frame));
    default:
        fail(1, "the agent is of another version; restart it");
    }
}

static bool take_turn(struct session *session) {
    struct pollfd events[2 + MOST_INPUTS] = {{.fd = session->link, .events = POLLIN},
                                             {.fd = watch_signals(), .events = POLLIN}};
    for (int i = 0; i < MOST_INPUTS; i++) {
        events[2 + i] = (struct pollfd){.fd = session->inputs[i].wanted ? session->inputs[i].fd : -1, .events = POLLIN};
    }
    if (poll(events, 2 + MOST_INPUTS, -1) < 0) {
        return errno == EINTR;
    }
    if (events[0].revents) {
        struct frame frame;
        if (!receive_frame(session->link, &frame)) {
            return false;
        }
        obey(session, &frame);
        free(frame.payload);
    }
    char number;
    if (events[1].revents && read(events[1].fd, &number, 1) == 1) {
        send_frame(session->link, SIGNAL, 0, &number, 1);
    }
    for (int i = 0; i < MOST_INPUTS; i++) {
        if (events[2 + i].revents && session->inputs[i].wanted) {
            read_input(session, &session->inputs[i]);
        }
    }
    return true;
}

// Returns only if the link closed before the command exited.
void serve(int link, struct progress *progress) {
    struct session session = {.link = link,
                              .progress = progress,
                              .repeated_bytes = progress->stdout_bytes,
                              .inputs = {{.open = true, .fd = STDIN_FILENO}}};
    while (take_turn(&session)) {
    }
    for (int i = 0; i < MOST_INPUTS; i++) {
        close_input(&session.inputs[i]);
    }
    catch_signals(0);
    set_raw(false);
    close(link);
}
