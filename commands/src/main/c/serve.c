// Does what the command asks, until it exits or the link closes.
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10, MOST_STDIN_KEPT = 32 << 20 };

// An impatient relay pings an agent that is silent, and gives it up within two seconds.
enum { SILENCE_MILLIS = 300, PING_MILLIS = 1500 };

struct session {
    int link;
    struct progress *progress;
    // What an earlier run of this command printed, and this one will print again.
    uint64_t repeated_bytes;
    // The tag of the question that waits for stdin, or 0. It waits in poll, so that output and signals go on.
    uint32_t wants_stdin;
    // How much of the kept stdin an earlier run read and this one has yet to.
    size_t stdin_owed;
    bool impatient;
    bool pinged;
};

static void print(struct session *session, const struct frame *frame) {
    size_t skipped = session->repeated_bytes < frame->size ? session->repeated_bytes : frame->size;
    session->repeated_bytes -= skipped;
    session->progress->stdout_bytes += frame->size - skipped;
    if (!write_all(STDOUT_FILENO, frame->payload + skipped, frame->size - skipped)) {
        fail(1, "cannot write to standard output: %s", strerror(errno));
    }
}

static void keep_stdin(struct progress *progress, const char *bytes, size_t size) {
    size_t total = progress->stdin_size + size;
    char *kept = progress->untouched && total <= MOST_STDIN_KEPT ? realloc(progress->stdin_kept, total) : NULL;
    if (kept == NULL) {
        progress->untouched = false;
        return;
    }
    memcpy(kept + progress->stdin_size, bytes, size);
    progress->stdin_kept = kept;
    progress->stdin_size = total;
}

static void ask_stdin(struct session *session, uint32_t tag) {
    if (session->stdin_owed > 0) {
        send_frame(session->link, REPLY, tag, session->progress->stdin_kept, session->stdin_owed);
        session->stdin_owed = 0;
    } else {
        session->wants_stdin = tag;
    }
}

static void read_stdin(struct session *session) {
    static char chunk[CHUNK_BYTES];
    ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        return;
    }
    send_outcome(session->link, session->wants_stdin, count >= 0, chunk, (size_t)count);
    if (count > 0) {
        keep_stdin(session->progress, chunk, (size_t)count);
    }
    session->wants_stdin = 0;
}

static void detach(int status) {
    set_raw(false);
    pid_t child = fork();
    if (child < 0) {
        fail(1, "cannot go on in the background: %s", strerror(errno));
    }
    if (child > 0) {
        _exit(status);
    }
    close(STDIN_FILENO);
    open("/dev/null", O_RDONLY);
}

static void obey(struct session *session, struct frame *frame) {
    struct progress *progress = session->progress;
    switch (frame->type) {
    case STDOUT:
        progress->untouched = false;
        print(session, frame);
        break;
    case STDERR:
        progress->untouched = false;
        write_all(STDERR_FILENO, frame->payload, frame->size);
        break;
    case STDIN:
        ask_stdin(session, frame->tag);
        break;
    case READ_FILE:
        progress->untouched &= read_file(session->link, frame);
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
    case NO_REPLAY:
        progress->untouched = false;
        session->repeated_bytes = session->stdin_owed = 0;
        break;
    case DETACH:
        detach((int)number_in(frame));
        break;
    case PING:
        break;
    case EXIT:
        set_raw(false);
        exit((int)number_in(frame));
    default:
        refuse_frame();
    }
}

static void ping(struct session *session) {
    if (session->pinged) {
        fail(CANNOT_CONNECT, "cannot connect to server (the agent does not answer)");
    }
    session->pinged = true;
    send_frame(session->link, PING, 0, "", 0);
}

static bool take_turn(struct session *session) {
    struct pollfd events[] = {{.fd = session->link, .events = POLLIN},
                              {.fd = watch_signals(), .events = POLLIN},
                              {.fd = session->wants_stdin ? STDIN_FILENO : -1, .events = POLLIN}};
    int patience = session->pinged ? PING_MILLIS : SILENCE_MILLIS;
    int ready = poll(events, sizeof events / sizeof *events, session->impatient ? patience : -1);
    if (ready < 0) {
        return errno == EINTR;
    }
    if (ready == 0) {
        ping(session);
    }
    if (events[0].revents) {
        struct frame frame;
        if (!receive_frame(session->link, &frame)) {
            return false;
        }
        session->pinged = false;
        obey(session, &frame);
        free(frame.payload);
    }
    char number;
    if (events[1].revents && read(events[1].fd, &number, 1) == 1) {
        send_frame(session->link, SIGNAL, 0, &number, 1);
    }
    if (events[2].revents) {
        read_stdin(session);
    }
    return true;
}

// Returns only if the link closed before the command exited.
void serve(int link, struct progress *progress, bool impatient) {
    struct session session = {.link = link,
                              .progress = progress,
                              .repeated_bytes = progress->stdout_bytes,
                              .stdin_owed = progress->stdin_size,
                              .impatient = impatient};
    while (take_turn(&session)) {
    }
    catch_signals(0);
    set_raw(false);
    close(link);
}
