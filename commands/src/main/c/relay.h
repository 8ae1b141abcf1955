// The relay is what a user runs as qsub, qstat and the rest. The command itself runs in the agent, and the relay does
// its I/O, as the user. docs/commands.md describes the exchange.
#ifndef PARTITA_RELAY_H
#define PARTITA_RELAY_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The exit status that PBS uses for its error 15010.
enum { CANNOT_CONNECT = 162 };

// FrameType.java has the same list, and describes each payload.
enum frame_type {
    START = 'S',
    REPLY = 'R',
    FAILED = 'F',
    SIGNAL = 'G',
    PING = 'P',
    STDOUT = '1',
    STDERR = '2',
    STDIN = '0',
    READ_FILE = 'r',
    WRITE_FILE = 'w',
    IS_DIRECTORY = 'd',
    TERMINAL = 't',
    RAW = 'm',
    CATCH = 'g',
    CHECKPOINT = 'k',
    CHANGING = 'h',
    NO_REPLAY = 'n',
    DETACH = 'b',
    EXIT = 'x',
};

// A reply carries the tag of its request. The payload is followed by a NUL.
struct frame {
    uint8_t type;
    uint32_t tag;
    uint32_t size;
    char *payload;
};

// The state that the relay keeps so that it can restart the command after the agent dies.
struct progress {
    // True while nothing has been printed, changed or irreversibly read, so the command can run again from the start.
    bool can_restart;
    // The bytes read from stdin while a restart was still possible. They are replayed after a restart.
    char *saved_stdin;
    size_t stdin_size;
    // The last CHECKPOINT; its payload is NULL if there was none.
    struct frame checkpoint;
    uint64_t stdout_bytes;
};

// frames.c
extern const char *command_name;
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool write_all(int fd, const char *bytes, size_t size);
_Noreturn void fail_on_bad_frame(void);
bool receive_frame(int link, struct frame *frame);
void send_frame(int link, uint8_t type, uint32_t tag, const void *payload, size_t size);
void send_result(int link, uint32_t tag, bool succeeded, const void *payload, size_t size);
uint32_t leading_number(const struct frame *frame);

// connect.c
bool is_status_command(void);
int connect_to_agent(uint32_t timeout_seconds);
int start_jvm(void);

// start.c
void send_start(int link, char **arguments, const struct frame *checkpoint);

// serve.c
void serve(int link, struct progress *progress, bool pings_agent);

// files.c
bool read_file(int link, const struct frame *frame);
void write_file(int link, const struct frame *frame);
void answer_is_directory(int link, const struct frame *frame);

// terminal.c
int watch_signals(void);
void catch_signals(uint32_t mask);
void set_raw(bool raw);
void describe_terminal(int link, uint32_t tag);

#endif
