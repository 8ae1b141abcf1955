// Manages the lock file that the shepherds of a host share. A user's path is locked by locking the byte that it hashes
// to.
#include "shepherd.h"

static int file = -1;

// Opens a separate descriptor. Locks taken through it conflict with those taken through the usual one.
int locks_open_new_fd(const Fields *order) {
    const char *path = field(order, "delivery_lock");
    return path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
}

// The shepherd opens the file and its children inherit it. Users cannot open it, so none can block another's copies.
void locks_open(const Fields *order) {
    file = locks_open_new_fd(order);
}

int locks_fd(void) {
    return file;
}

off_t locks_offset_for(const char *name) {
    uint64_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash + (unsigned char)*at) * 1099511628211u;
    }
    return 1 + (hash >> 2);
}
