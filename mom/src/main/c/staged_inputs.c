// Records what stage-in has created, so that only that is removed: not files that a job has changed or added, and not
// files that another job has also staged in. A job keeps a read lock for each of its targets, in a lock file that the
// moms of a host share.
#include "shepherd.h"

#include <ftw.h>
#include <inttypes.h>

#define MAX_OPEN_DIRECTORIES 16

// Each path has two lock bytes: one for using it and one for copying to it.
enum { USE, COPY };

static off_t lock_offset_for(const Fields *order, const char *path) {
    return locks_offset_for(format("%s:%s", field(order, "user"), path_canonical(path)));
}

static bool lock(off_t byte, int command, short type) {
    return fcntl(locks_fd(), command, &(struct flock){.l_type = type, .l_start = byte, .l_len = 1}) == 0;
}

// Locks a path. A step calls this before it inspects the path. The USE lock lasts until the shepherd exits, and the
// COPY lock until the step does.
void inputs_claim(const Fields *order, const char *path) {
    off_t byte = lock_offset_for(order, path);
    fcntl(locks_fd(), F_SETLK, &(struct flock){.l_type = F_UNLCK}); // Releases any other COPY lock.
    lock(byte + USE, F_OFD_SETLKW, F_RDLCK);
    lock(byte + COPY, F_SETLKW, F_WRLCK);
}

// Identifies a version of a file. For a directory only the inode counts: its times change with its contents, and it can
// be removed only when empty anyway.
static char *fingerprint(const struct stat *file) {
    return S_ISDIR(file->st_mode) ? format("%ju", (uintmax_t)file->st_ino)
                                  : format("%ju,%jd,%jd.%ld,%jd.%ld", (uintmax_t)file->st_ino, (intmax_t)file->st_size,
                                           (intmax_t)file->st_mtime, file->st_mtim.tv_nsec, (intmax_t)file->st_ctime,
                                           file->st_ctim.tv_nsec);
}

static off_t claimed_byte;

static int report_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)place;
    if (kind != FTW_NS) {
        step_report("input", format("%" PRId64 " %s %s", (int64_t)claimed_byte, fingerprint(status), path));
    }
    return 0;
}

// Reports a new file or tree, parents first.
void inputs_report(const Fields *order, const char *claimed, const char *made) {
    claimed_byte = lock_offset_for(order, claimed);
    nftw(made, report_entry, MAX_OPEN_DIRECTORIES, FTW_PHYS);
}

// Returns the entry's path, or NULL if the file must be kept.
static const char *removable_path(const Fields *result, char *entry, struct stat *status) {
    char *print;
    off_t byte = strtoll(entry, &print, 10) + USE;
    char *path = strchr(++print, ' ');
    if (!path++) {
        return NULL;
    }
    // Unlock before the retry, so that one of two jobs that end together finds the other's lock gone.
    if (!lock(byte, F_OFD_SETLK, F_WRLCK) && lock(byte, F_OFD_SETLK, F_UNLCK) && !lock(byte, F_OFD_SETLK, F_WRLCK)) {
        return NULL;
    }
    if (lstat(path, status) != 0 || strcmp(format("%s %s", fingerprint(status), path), print) != 0) {
        return NULL;
    }
    for (char *kept = field(result, "keep"); kept; kept = field_after(result, "keep", kept)) {
        if (path_contains(kept, path)) {
            return NULL;
        }
    }
    return path;
}

// Removes the staged-in files, as the owner. The fields are the job's result, followed by what stage-in reported.
void inputs_remove(const Fields *order, const Fields *files) {
    (void)order;
    Fields kept = {0};
    for (char **path = field_list(files, "keep"); *path; path++) {
        fields_add(&kept, "keep=%s", *path);
    }
    char **entries = field_list(files, "input");
    size_t count = 0;
    while (entries[count]) {
        count++;
    }
    struct {
        const char *path;
        mode_t mode;
    } *directories = resize(NULL, (count + 1) * sizeof *directories);
    size_t pending = 0;
    for (; *entries; entries++) {
        struct stat status;
        const char *path = removable_path(&kept, *entries, &status);
        if (path && S_ISDIR(status.st_mode)) {
            chmod(path, status.st_mode | S_IRWXU); // The copy of a read-only directory is read-only too.
            directories[pending].path = path;
            directories[pending++].mode = status.st_mode;
        } else if (path) {
            unlink(path);
        }
    }
    while (pending-- > 0) {
        if (rmdir(directories[pending].path) != 0) {
            chmod(directories[pending].path, directories[pending].mode);
        }
    }
}
