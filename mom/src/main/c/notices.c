// Carries out what the mom has left for a job that goes on: signals, lines for its output, and new limits.
#include "shepherd.h"

#include <glob.h>

#define WRITE_MILLIS 500

static void write_lines(const Fields *notice_and_order, const Fields *setup) {
    const char *last = "";
    for (char **stream = field_list(notice_and_order, "message_to"); *stream; stream++) {
        const char *path = field(setup, *stream);
        path = path ? path : field(setup, "stderr"); // The streams are joined.
        int fd = path && strcmp(path, last) != 0 ? open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_NONBLOCK) : -1;
        if (fd >= 0) {
            dprintf(fd, "%s\n", field(notice_and_order, "message"));
            last = path;
        }
    }
}

// The first of a key's values counts, so a notice in front of the order overrides it.
static void carry_out(Fields notice, Fields *order, const Fields *setup, pid_t leader) {
    fields_add_all(&notice, order);
    if (field(&notice, "signal")) {
        // A sister's leader is no process of the user's, and its end would end the job.
        tree_signal((int)field_number(&notice, "signal", 0), field(order, "sister") ? leader : 0);
    } else if (field(&notice, "message")) {
        owner_run(write_lines, &notice, setup, WRITE_MILLIS);
    } else {
        Fields outdated = *order;
        *order = notice;
        notice = outdated;
    }
    free(notice.bytes);
}

// Their names sort in the order in which they came.
void notices_follow(Fields *order, const Fields *setup, pid_t leader) {
    glob_t found = {0};
    if (glob(NOTICE_FILES, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            Fields notice = {0};
            if (fields_load(&notice, found.gl_pathv[i]) && unlink(found.gl_pathv[i]) == 0) {
                carry_out(notice, order, setup, leader);
            }
        }
    }
    globfree(&found);
}
