// The relay is what a user runs as qsub, qstat and the rest. The command itself runs in the agent, and the relay does
// its I/O, as the user. docs/commands.md describes the exchange.
#ifndef PARTITA_RELAY_H
#define PARTITA_RELAY_H

#define _GNU_SOURCE
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// PBS's status for its error 15010.
enum { CANNOT_CONNECT = 162 };

// Frame.java has the same list, with each payload.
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

// A reply has the tag of its question. A NUL follows the payload.
struct frame {
    uint8_t type;
    uint32_t tag;
    uint32_t size;
    char *payload;
};

// What outlives an agent.
struct progress {
    // Nothing has been printed, changed or read beyond recall, so the command can start again.
    bool untouched;
    // What stdin has given while that held, to be given again.
    char *stdin_kept;
    size_t stdin_size;
    // The last CHECKPOINT; its payload is NULL if there was none.
    struct frame checkpoint;
    uint64_t stdout_bytes;
};

// io.c
extern const char *command_name;
_Noreturn void fail(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool write_all(int fd, const char *bytes, size_t size);
_Noreturn void refuse_frame(void);
bool receive_frame(int link, struct frame *frame);
void send_frame(int link, uint8_t type, uint32_t tag, const void *payload, size_t size);
void send_outcome(int link, uint32_t tag, bool succeeded, const void *payload, size_t size);
uint32_t number_in(const struct frame *frame);

// link.c
bool is_status_command(void);
int dial_agent(uint32_t patience_seconds);
int start_jvm(void);

// start.c
void send_start(int link, char **arguments, const struct frame *checkpoint);

// serve.c
void serve(int link, struct progress *progress, bool impatient);

// files.c
bool read_file(int link, const struct frame *frame);
void write_file(int link, const struct frame *frame);
void tell_if_directory(int link, const struct frame *frame);

// terminal.c
int watch_signals(void);
void catch_signals(uint32_t mask);
void set_raw(bool raw);
void describe_terminal(int link, uint32_t tag);

#endif
