// Notes what stage-in has made, so that only that is removed: not what a job has changed or added, nor what another job
// has staged in too. A job holds a read lock for each of its targets, in a file that the moms of a host share.
#include "shepherd.h"

#include <ftw.h>
#include <inttypes.h>

#define OPEN_DIRECTORIES 16

// Each path has two bytes.
enum { USE, COPY };

static off_t byte_for(const Fields *order, const char *path) {
    return locks_byte(format("%s:%s", field(order, "user"), path_canonical(path)));
}

static bool lock(off_t byte, int command, short type) {
    return fcntl(locks_file(), command, &(struct flock){.l_type = type, .l_start = byte, .l_len = 1}) == 0;
}

// For a step, before it looks at the path. The use ends with the shepherd, and the turn to copy with the step.
void inputs_claim(const Fields *order, const char *path) {
    off_t byte = byte_for(order, path);
    fcntl(locks_file(), F_SETLK, &(struct flock){.l_type = F_UNLCK}); // The turn at any other path.
    lock(byte + USE, F_OFD_SETLKW, F_RDLCK);
    lock(byte + COPY, F_SETLKW, F_WRLCK);
}

// A directory changes with what it holds, and can be removed only when that is nothing.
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
        errand_report("input", format("%" PRId64 " %s %s", (int64_t)claimed_byte, fingerprint(status), path));
    }
    return 0;
}

// Reports a new file or tree, parents first.
void inputs_report(const Fields *order, const char *claimed, const char *made) {
    claimed_byte = byte_for(order, claimed);
    nftw(made, report_entry, OPEN_DIRECTORIES, FTW_PHYS);
}

// The entry's path, or NULL if it has to stay.
static const char *removable(const Fields *result, char *entry, struct stat *status) {
    char *print;
    off_t byte = strtoll(entry, &print, 10) + USE;
    char *path = strchr(++print, ' ');
    if (!path++) {
        return NULL;
    }
    // Of two jobs that end together, one has to find the other gone.
    if (!lock(byte, F_OFD_SETLK, F_WRLCK) && lock(byte, F_OFD_SETLK, F_UNLCK) && !lock(byte, F_OFD_SETLK, F_WRLCK)) {
        return NULL;
    }
    if (lstat(path, status) != 0 || strcmp(format("%s %s", fingerprint(status), path), print) != 0) {
        return NULL;
    }
    for (char *kept = field(result, "keep"); kept; kept = field_after(result, "keep", kept)) {
        if (holds(kept, path)) {
            return NULL;
        }
    }
    return path;
}

// Runs as the owner. The files are the job's result, followed by what stage-in has reported.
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
        const char *path = removable(&kept, *entries, &status);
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
