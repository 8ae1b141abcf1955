// Tells which files running jobs have as their output, under whatever name. A mark is a read lock on a byte that stands
// for the file, in another file, so that users' programs can lock the output itself as they like. That other file is
// the host's own; for output on a network file system, which other hosts see too, there is one in the owner's home as
// well. The job's appender holds the marks, so they end with it. MARK_SCRIPT is the same test for a shell.
#include "shepherd.h"

#include <sys/vfs.h>

#define HOME_LOCK_FILE ".partita-output.lock"

// NFS, Lustre, GPFS, CephFS, BeeGFS and SMB.
static const uint32_t NETWORK_TYPES[] = {0x6969, 0x0bd00bd0, 0x47504653, 0x00c36400, 0x19830326, 0xfe534d42};

static int on_host = -1, in_home = -1;

// Every other byte, since the kernel merges neighbours in /proc/locks.
static struct flock mark_of(dev_t device, ino_t inode, short type) {
    off_t byte = ((off_t)(device % 32749) << 47) + (off_t)(inode % ((ino_t)1 << 46)) * 2;
    return (struct flock){.l_type = type, .l_start = byte, .l_len = 1};
}

static bool is_on_network(int fd) {
    struct statfs system;
    bool found = false;
    if (fstatfs(fd, &system) == 0) {
        for (size_t i = 0; i < sizeof NETWORK_TYPES / sizeof *NETWORK_TYPES; i++) {
            found |= (uint32_t)system.f_type == NETWORK_TYPES[i];
        }
    }
    return found;
}

static int home_file(int flags) {
    const struct passwd *owner = in_home < 0 ? getpwuid(geteuid()) : NULL;
    if (owner) {
        in_home = open(path_from(owner->pw_dir, HOME_LOCK_FILE), O_RDWR | O_CLOEXEC | flags, 0600);
    }
    return in_home;
}

// The shepherd opens the host's file for the leader and the appender, and closes it when they have it.
void marks_open(const Fields *order) {
    on_host = locks_open_anew(order);
}

void marks_close(void) {
    close(on_host);
}

// Hosts number a device differently, so the mark in the home goes by the inode alone.
void marks_add(int fd) {
    struct stat status;
    if (fstat(fd, &status) == 0) {
        struct flock here = mark_of(status.st_dev, status.st_ino, F_RDLCK),
                     anywhere = mark_of(0, status.st_ino, F_RDLCK);
        fcntl(on_host, F_OFD_SETLK, &here);
        if (is_on_network(fd)) {
            fcntl(home_file(O_CREAT), F_OFD_SETLK, &anywhere);
        }
    }
}

// What the appender must keep open besides what it inherits, or -1.
int marks_in_home(void) {
    return in_home;
}

static bool is_locked(int file, struct flock mark) {
    return fcntl(file, F_OFD_GETLK, &mark) == 0 && mark.l_type != F_UNLCK;
}

bool marks_has(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           (is_locked(locks_file(), mark_of(status.st_dev, status.st_ino, F_WRLCK)) ||
            (is_on_network(fd) && is_locked(home_file(0), mark_of(0, status.st_ino, F_WRLCK))));
}

bool marks_has_path(const char *path) {
    int fd = open(path, O_PATH);
    bool marked = marks_has(fd);
    close(fd);
    return marked;
}
