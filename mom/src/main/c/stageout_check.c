// Checks for stage-out steps. They ensure that a copy contains the data instead of dangling links, and does not
// overwrite another staged-out file.
#include "shepherd.h"

#include <dirent.h>
#include <ftw.h>

#define MAX_OPEN_DIRECTORIES 16

// Context for the nftw callback, which takes no user argument.
static struct {
    const char *source, *sandbox, *tmpdir;
    Fields links;
    bool has_output;
} walk;

static bool would_dangle(const char *link) {
    char first = '\0';
    if (readlink(link, &first, 1) == 1 && path_contains(walk.source, link)) {
        return first == '/';
    }
    return (walk.sandbox && path_contains(walk.sandbox, link)) || path_contains(walk.tmpdir, link);
}

static int inspect_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)place;
    if (kind == FTW_SL && would_dangle(path)) {
        fields_add(&walk.links, "path=%s", path);
    } else if (kind == FTW_F && S_ISREG(status->st_mode)) {
        walk.has_output |= marks_is_path_in_use(path);
    }
    return 0;
}

static void replace_by_copy(char *link) {
    char *target = path_canonical(link);
    char *copy = format("%.*s/.partita.%d", (int)(strrchr(link, '/') - link), link, getpid());
    if (path_contains(target, format("%.*s", (int)(strrchr(link, '/') - link), link))) {
        dprintf(STDERR_FILENO, "%s is a link to a directory that holds it", link);
        _exit(1);
    }
    if (!step_execute("/bin/cp", (char *[]){"cp", "-RLpT", target, copy, NULL})) {
        _exit(1);
    }
    if (unlink(link) != 0 || rename(copy, link) != 0) {
        step_fail(link);
    }
}

// Replaces each link that would dangle after the job's cleanup with a copy of its data. Returns false if the source
// must not be removed because a running job writes its output there.
bool stageout_prepare_source(const Fields *order, const char *sandbox, const char *source) {
    walk = (typeof(walk)){.source = path_canonical(source), .sandbox = sandbox, .tmpdir = field(order, "tmpdir")};
    nftw(walk.source, inspect_entry, MAX_OPEN_DIRECTORIES, FTW_PHYS);
    for (char **link = field_list(&walk.links, "path"); *link; link++) {
        replace_by_copy(*link);
    }
    return !walk.has_output;
}

// Returns whether copying both paths to the same place would overwrite a file. Directories merge.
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

// Returns the rest of the inner path after the outer one, or NULL if the outer is not its prefix.
static const char *strip_path_prefix(const char *outer, const char *inner) {
    size_t length = strlen(outer);
    return strncmp(outer, inner, length) == 0 && (!inner[length] || inner[length] == '/') ? inner + length : NULL;
}

// Fails the step if the source would overwrite the result of an earlier copy. Each earlier copy is a pair of "from" and
// "to" fields.
void stageout_check_collision(const Fields *earlier, const char *source, const char *place) {
    char *from = field(earlier, "from");
    for (char *to = field(earlier, "to"); from && to; to = field_after(earlier, "to", to)) {
        const char *below = strip_path_prefix(to, place), *above = strip_path_prefix(place, to);
        if (below ? collide(source, format("%s%s", from, below))
                  : above && collide(format("%s%s", source, above), from)) {
            dprintf(STDERR_FILENO, "it would overwrite the copy of %s", from);
            _exit(1);
        }
        from = field_after(earlier, "from", from);
    }
}
