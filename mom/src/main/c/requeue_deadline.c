// Says when a run must stand still because its mom is gone or cut off, and the server may be about to start it again
// elsewhere. RequeueDeadline.java keeps the deadline. Nothing is lost: the run goes on if the server still wants it.
#include "shepherd.h"

static bool is_lock_held(const char *lock) {
    int fd = open(lock, O_RDONLY | O_CLOEXEC);
    struct flock holder = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool held = fcntl(fd, F_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
    close(fd);
    return held;
}

// A new mom alone does not end the suspension. It ends when the server has heard about the run, and the deadline is
// therefore renewed or cleared.
bool requeue_deadline_must_pause(const Fields *order) {
    static int64_t missed = NEVER;
    const char *file = field(order, "requeue_deadline");
    if (!file || !field(order, "rerunnable")) {
        return false;
    }
    Fields kept = {0};
    fields_load(&kept, file);
    int64_t deadline = field_number(&kept, "monotonic_millis", NEVER);
    int64_t abort_step = field_number(&kept, "cut_off_millis", NEVER);
    free(kept.bytes);
    if (deadline != missed && !exists(FORGET_FILE)) {
        bool is_late = now() >= abort_step || (now() >= deadline && !is_lock_held(field(order, "mom_lock")));
        missed = is_late ? deadline : NEVER;
    }
    return missed != NEVER;
}
