// Sees to it, in a step of stage-out, that what is copied holds the data, and does not replace another of the results.
#include "shepherd.h"

#include <dirent.h>
#include <ftw.h>

#define OPEN_DIRECTORIES 16

// What nftw cannot pass on.
static struct {
    const char *source, *sandbox, *tmpdir;
    Fields links;
    bool has_output;
} walk;

static bool would_dangle(const char *link) {
    char first = '\0';
    if (readlink(link, &first, 1) == 1 && holds(walk.source, link)) {
        return first == '/';
    }
    return (walk.sandbox && holds(walk.sandbox, link)) || holds(walk.tmpdir, link);
}

static int look_at(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)place;
    if (kind == FTW_SL && would_dangle(path)) {
        fields_add(&walk.links, "path=%s", path);
    } else if (kind == FTW_F && S_ISREG(status->st_mode)) {
        walk.has_output |= marks_has_path(path);
    }
    return 0;
}

static void replace_by_copy(char *link) {
    char *target = path_canonical(link);
    char *copy = format("%.*s/.partita.%d", (int)(strrchr(link, '/') - link), link, getpid());
    if (holds(target, format("%.*s", (int)(strrchr(link, '/') - link), link))) {
        dprintf(STDERR_FILENO, "%s is a link to a directory that holds it", link);
        _exit(1);
    }
    if (!errand_execute("/bin/cp", (char *[]){"cp", "-RLpT", target, copy, NULL})) {
        _exit(1);
    }
    if (unlink(link) != 0 || rename(copy, link) != 0) {
        errand_fail(link);
    }
}

// Puts the data in the place of each link to what goes with the job. Returns false if the source must not be removed,
// because a running job writes its output there.
bool results_prepare(const Fields *order, const char *sandbox, const char *source) {
    walk = (typeof(walk)){.source = path_canonical(source), .sandbox = sandbox, .tmpdir = field(order, "tmpdir")};
    nftw(walk.source, look_at, OPEN_DIRECTORIES, FTW_PHYS);
    for (char **link = field_list(&walk.links, "path"); *link; link++) {
        replace_by_copy(*link);
    }
    return !walk.has_output;
}

// Whether a copy of one to where the other was copied would replace a file. Directories merge.
static bool collide(const char *one, const char *other) {
    if (!exists(one) || !exists(other) || is_same_file(one, other)) {
        return false;
    }
    DIR *entries = is_directory(other) ? opendir(one) : NULL;
    if (!entries) {
        return true;
    }
    bool found = false;
    for (struct dirent *entry; !found && (entry = readdir(entries));) {
        found = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                collide(path_from(one, entry->d_name), path_from(other, entry->d_name));
    }
    closedir(entries);
    return found;
}

// The rest of the inner path, or NULL if it does not start with the outer.
static const char *beyond(const char *outer, const char *inner) {
    size_t length = strlen(outer);
    return strncmp(outer, inner, length) == 0 && (!inner[length] || inner[length] == '/') ? inner + length : NULL;
}

// Fails if the source would replace what one of the earlier copies, a "from" with its "to" each, has put in its place.
void results_check(const Fields *earlier, const char *source, const char *place) {
    char *from = field(earlier, "from");
    for (char *to = field(earlier, "to"); from && to; to = field_after(earlier, "to", to)) {
        const char *below = beyond(to, place), *above = beyond(place, to);
        if (below ? collide(source, format("%s%s", from, below))
                  : above && collide(format("%s%s", source, above), from)) {
            dprintf(STDERR_FILENO, "it would overwrite the copy of %s", from);
            _exit(1);
        }
        from = field_after(earlier, "from", from);
    }
}
