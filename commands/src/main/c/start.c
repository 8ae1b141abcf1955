// Builds the START frame, which describes the invocation to the agent or JVM. StartFrame.java reads it.
#include "relay.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { PROTOCOL = 1 };

static void put_text(FILE *out, const char *text) {
    fwrite(text, 1, strlen(text) + 1, out);
}

static void put_number(FILE *out, long number) {
    fprintf(out, "%ld%c", number, '\0');
}

static void put_list(FILE *out, char **items) {
    long count = 0;
    while (items[count] != NULL) {
        count++;
    }
    put_number(out, count);
    for (long i = 0; i < count; i++) {
        put_text(out, items[i]);
    }
}

// Writes the invocation's random id, which stays the same for the life of this process.
static void put_id(FILE *out) {
    static uint64_t id[2];
    if (id[0] == 0 && id[1] == 0 && getrandom(id, sizeof id, 0) != sizeof id) {
        fail(1, "cannot get random bytes: %s", strerror(errno));
    }
    fprintf(out, "%016" PRIx64 "%016" PRIx64 "%c", id[0], id[1], '\0');
}

static void put_zone(FILE *out) {
    char host_zone[PATH_MAX] = "";
    const char *zone = getenv("TZ");
    if (zone == NULL) {
        zone = readlink("/etc/localtime", host_zone, sizeof host_zone - 1) > 0 ? host_zone : "";
    }
    put_text(out, zone);
    time_t now = time(NULL);
    put_number(out, localtime(&now)->tm_gmtoff);
}

void send_start(int link, char **arguments, const struct frame *checkpoint) {
    char *bytes;
    size_t size;
    FILE *out = open_memstream(&bytes, &size);
    if (out == NULL) {
        fail(1, "out of memory");
    }
    char *directory = get_current_dir_name();
    put_number(out, PROTOCOL);
    put_id(out);
    put_text(out, command_name);
    put_text(out, directory != NULL ? directory : "");
    put_zone(out);
    put_list(out, arguments);
    put_list(out, environ);
    if (checkpoint->payload != NULL) {
        // A checkpoint starts with the timeout for reconnecting to an agent. Only the command's state, which follows
        // it, is sent.
        fwrite(checkpoint->payload + sizeof(uint32_t), 1, checkpoint->size - sizeof(uint32_t), out);
    }
    if (fclose(out) != 0) {
        fail(1, "out of memory");
    }
    send_frame(link, START, 0, bytes, size);
    free(directory);
    free(bytes);
}
