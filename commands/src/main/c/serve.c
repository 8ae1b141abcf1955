// Handles the command's frames until the command exits or the link closes.
#include "relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10, MAX_SAVED_STDIN_BYTES = 32 << 20 };

// For status commands, the relay pings a silent agent and times out within two seconds.
enum { PING_AFTER_MILLIS = 300, PING_TIMEOUT_MILLIS = 1500 };

struct session {
    int link;
    struct progress *progress;
    // How many bytes of stdout an earlier run already printed. This run sends them again, and they are dropped.
    uint64_t stdout_to_skip;
    // The tag of the pending request for stdin, or 0. The request waits in poll, so that output and signals are still
    // handled.
    uint32_t pending_stdin_tag;
    // How many saved bytes of stdin an earlier run read and this run has not yet received.
    size_t stdin_to_replay;
    bool pings_agent;
    bool pinged;
};

static void print(struct session *session, const struct frame *frame) {
    size_t skipped = session->stdout_to_skip < frame->size ? session->stdout_to_skip : frame->size;
    session->stdout_to_skip -= skipped;
    session->progress->stdout_bytes += frame->size - skipped;
    if (!write_all(STDOUT_FILENO, frame->payload + skipped, frame->size - skipped)) {
        fail(1, "cannot write to standard output: %s", strerror(errno));
    }
}

static void save_stdin(struct progress *progress, const char *bytes, size_t size) {
    size_t total = progress->stdin_size + size;
    char *kept = progress->can_restart && total <= MAX_SAVED_STDIN_BYTES ? realloc(progress->saved_stdin, total) : NULL;
    if (kept == NULL) {
        progress->can_restart = false;
        return;
    }
    memcpy(kept + progress->stdin_size, bytes, size);
    progress->saved_stdin = kept;
    progress->stdin_size = total;
}

static void handle_stdin_request(struct session *session, uint32_t tag) {
    if (session->stdin_to_replay > 0) {
        send_frame(session->link, REPLY, tag, session->progress->saved_stdin, session->stdin_to_replay);
        session->stdin_to_replay = 0;
    } else {
        session->pending_stdin_tag = tag;
    }
}

static void read_stdin(struct session *session) {
    static char chunk[CHUNK_BYTES];
    ssize_t count = read(STDIN_FILENO, chunk, sizeof chunk);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) {
        return;
    }
    send_result(session->link, session->pending_stdin_tag, count >= 0, chunk, (size_t)count);
    if (count > 0) {
        save_stdin(session->progress, chunk, (size_t)count);
    }
    session->pending_stdin_tag = 0;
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

static void handle_frame(struct session *session, struct frame *frame) {
    struct progress *progress = session->progress;
    switch (frame->type) {
    case STDOUT:
        progress->can_restart = false;
        print(session, frame);
        break;
    case STDERR:
        progress->can_restart = false;
        write_all(STDERR_FILENO, frame->payload, frame->size);
        break;
    case STDIN:
        handle_stdin_request(session, frame->tag);
        break;
    case READ_FILE:
        progress->can_restart &= read_file(session->link, frame);
        break;
    case WRITE_FILE:
        progress->can_restart = false;
        write_file(session->link, frame);
        break;
    case IS_DIRECTORY:
        answer_is_directory(session->link, frame);
        break;
    case TERMINAL:
        describe_terminal(session->link, frame->tag);
        break;
    case RAW:
        set_raw(leading_number(frame) != 0);
        break;
    case CATCH:
        catch_signals(leading_number(frame));
        break;
    case CHECKPOINT:
        free(progress->checkpoint.payload);
        progress->checkpoint = *frame;
        frame->payload = NULL;
        break;
    case CHANGING:
        progress->can_restart = false;
        break;
    case NO_REPLAY:
        progress->can_restart = false;
        session->stdout_to_skip = session->stdin_to_replay = 0;
        break;
    case DETACH:
        detach((int)leading_number(frame));
        break;
    case PING:
        break;
    case EXIT:
        set_raw(false);
        exit((int)leading_number(frame));
    default:
        fail_on_bad_frame();
    }
}

static void ping(struct session *session) {
    if (session->pinged) {
        fail(CANNOT_CONNECT, "cannot connect to server (the agent does not answer)");
    }
    session->pinged = true;
    send_frame(session->link, PING, 0, "", 0);
}

static bool poll_once(struct session *session) {
    struct pollfd events[] = {{.fd = session->link, .events = POLLIN},
                              {.fd = watch_signals(), .events = POLLIN},
                              {.fd = session->pending_stdin_tag ? STDIN_FILENO : -1, .events = POLLIN}};
    int timeout_millis = session->pinged ? PING_TIMEOUT_MILLIS : PING_AFTER_MILLIS;
    int ready = poll(events, sizeof events / sizeof *events, session->pings_agent ? timeout_millis : -1);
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
        handle_frame(session, &frame);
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
void serve(int link, struct progress *progress, bool pings_agent) {
    struct session session = {.link = link,
                              .progress = progress,
                              .stdout_to_skip = progress->stdout_bytes,
                              .stdin_to_replay = progress->stdin_size,
                              .pings_agent = pings_agent};
    while (poll_once(&session)) {
    }
    catch_signals(0);
    set_raw(false);
    close(link);
}
