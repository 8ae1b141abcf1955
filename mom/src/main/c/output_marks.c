// Tracks which files are in use as the output of running jobs, under any name. A mark is a read lock on a byte that
// represents the file. It is taken in a separate lock file, so that users' programs remain free to lock the output
// itself. Each host has such a lock file. Output on a network file system is visible to other hosts, so it is also
// marked in a lock file in the owner's home. The job's appender owns the marks, so they are released when it exits.
// MARK_SCRIPT is the same test as a shell command.
#include "shepherd.h"

#include <sys/vfs.h>

#define HOME_LOCK_FILE ".partita-output.lock"

// NFS, Lustre, GPFS, CephFS, BeeGFS and SMB.
static const uint32_t NETWORK_TYPES[] = {0x6969, 0x0bd00bd0, 0x47504653, 0x00c36400, 0x19830326, 0xfe534d42};

static int host_marks_fd = -1, home_marks_fd = -1;

// Uses only even offsets, because the kernel merges adjacent locks in /proc/locks.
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

static int open_home_marks(int flags) {
    const struct passwd *owner = home_marks_fd < 0 ? getpwuid(geteuid()) : NULL;
    if (owner) {
        home_marks_fd = open(path_from(owner->pw_dir, HOME_LOCK_FILE), O_RDWR | O_CLOEXEC | flags, 0600);
    }
    return home_marks_fd;
}

// The shepherd opens the host's lock file for the leader and the appender, and closes it once they have inherited it.
void marks_open(const Fields *order) {
    host_marks_fd = locks_open_new_fd(order);
}

void marks_close(void) {
    close(host_marks_fd);
}

// Marks a file as in use. Device numbers differ between hosts, so the mark in the home uses only the inode.
void marks_add(int fd) {
    struct stat status;
    if (fstat(fd, &status) == 0) {
        struct flock here = mark_of(status.st_dev, status.st_ino, F_RDLCK),
                     anywhere = mark_of(0, status.st_ino, F_RDLCK);
        fcntl(host_marks_fd, F_OFD_SETLK, &here);
        if (is_on_network(fd)) {
            fcntl(open_home_marks(O_CREAT), F_OFD_SETLK, &anywhere);
        }
    }
}

// Returns the descriptor that the appender must keep open besides those it inherits, or -1.
int marks_home_fd(void) {
    return home_marks_fd;
}

static bool is_locked(int file, struct flock mark) {
    return fcntl(file, F_OFD_GETLK, &mark) == 0 && mark.l_type != F_UNLCK;
}

bool marks_is_in_use(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
           (is_locked(locks_fd(), mark_of(status.st_dev, status.st_ino, F_WRLCK)) ||
            (is_on_network(fd) && is_locked(open_home_marks(0), mark_of(0, status.st_ino, F_WRLCK))));
}

bool marks_is_path_in_use(const char *path) {
    int fd = open(path, O_PATH);
    bool marked = marks_is_in_use(fd);
    close(fd);
    return marked;
}
