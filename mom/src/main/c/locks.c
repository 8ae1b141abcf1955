// The file in which the shepherds of a host lock bytes that stand for users' paths.
#include "shepherd.h"

static int file = -1;

// Locks through this descriptor and through the usual one see each other.
int locks_open_anew(const Fields *order) {
    const char *path = field(order, "delivery_lock");
    return path ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
}

// The shepherd opens it, since no user may hold up another's copies. Its children inherit it.
void locks_open(const Fields *order) {
    file = locks_open_anew(order);
}

int locks_file(void) {
    return file;
}

off_t locks_byte(const char *name) {
    uint64_t hash = 0;
    for (const char *at = name; *at; at++) {
        hash = (hash + (unsigned char)*at) * 1099511628211u;
    }
    return 1 + (hash >> 2);
}
