// Applies the notices that the mom has left for a running job: signals, messages for its output, and changed limits.
#include "shepherd.h"

#include <glob.h>

#define WRITE_TIMEOUT_MILLIS 500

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

// The first value of a key wins, so putting a notice's fields before the order's overrides them.
static void apply_notice(Fields notice, Fields *order, const Fields *setup, pid_t leader) {
    fields_add_all(&notice, order);
    if (field(&notice, "signal")) {
        // A sister's leader is not one of the user's processes, and killing it would end the job.
        tree_signal((int)field_number(&notice, "signal", 0), field(order, "sister") ? leader : 0);
    } else if (field(&notice, "message")) {
        owner_run(write_lines, &notice, setup, WRITE_TIMEOUT_MILLIS);
    } else {
        Fields outdated = *order;
        *order = notice;
        notice = outdated;
    }
    free(notice.bytes);
}

// Applies and removes the pending notice files. Their names sort in order of arrival.
void notices_apply(Fields *order, const Fields *setup, pid_t leader) {
    glob_t found = {0};
    if (glob(NOTICE_FILES, 0, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            Fields notice = {0};
            if (fields_load(&notice, found.gl_pathv[i]) && unlink(found.gl_pathv[i]) == 0) {
                apply_notice(notice, order, setup, leader);
            }
        }
    }
    globfree(&found);
}
