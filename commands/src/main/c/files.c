// Reads and writes the caller's files. Each operation takes one round trip to the agent, since a round trip costs more
// than the I/O.
#include "relay.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Returns whether the read can be repeated if the command is restarted. A read from a pipe cannot.
bool read_file(int link, const struct frame *frame) {
    size_t most = leading_number(frame);
    char *bytes = malloc(most);
    FILE *file = bytes == NULL ? NULL : fopen(frame->payload + sizeof(uint32_t), "re");
    size_t size = file == NULL ? 0 : fread(bytes, 1, most, file);
    send_result(link, frame->tag, file != NULL && !ferror(file), bytes, size);
    free(bytes);
    if (file == NULL) {
        return true;
    }
    struct stat status;
    bool is_regular = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode);
    fclose(file);
    return is_regular;
}

void write_file(int link, const struct frame *frame) {
    size_t start = strlen(frame->payload) + 1;
    int fd = open(frame->payload, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0666);
    bool written = fd >= 0 && write_all(fd, frame->payload + start, frame->size - start);
    send_result(link, frame->tag, fd >= 0 && close(fd) == 0 && written, "", 0);
}

void answer_is_directory(int link, const struct frame *frame) {
    struct stat status;
    char answer = stat(frame->payload, &status) == 0 && S_ISDIR(status.st_mode);
    send_frame(link, REPLY, frame->tag, &answer, 1);
}
