// The steps of staging. Each runs in a process of its own that is the job's owner by now. They report what may be
// removed once the job is over as "remove", and what may not as "keep".
#include "shepherd.h"

#include <glob.h>

char *path_from(const char *directory, const char *path) {
    return path[0] == '/' ? format("%s", path) : format("%s/%s", directory, path);
}

// One name for each place, whether or not a file is there yet.
char *path_canonical(const char *path) {
    char *real = realpath(path, NULL);
    char *parent = format("%s", path);
    char *slash = strrchr(parent, '/');
    if (real || !slash || slash == parent) {
        return real ? real : parent;
    }
    *slash = '\0';
    return slash[1] ? format("%s/%s", path_canonical(parent), slash + 1) : path_canonical(parent);
}

// Whether the path is the directory or leads into it.
bool holds(const char *directory, const char *path) {
    char outer[PATH_MAX], inner[PATH_MAX];
    if (!realpath(directory, outer) || !realpath(path, inner)) {
        return false;
    }
    size_t length = strlen(outer);
    return length == 1 || (strncmp(inner, outer, length) == 0 && (!inner[length] || inner[length] == '/'));
}

static const char *job_directory(const Fields *order, const char *home) {
    return field(order, "sandbox") ? path_from(home, field(order, "sandbox")) : home;
}

bool is_same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// The files that a pattern names, as "path". The directory's own name is no pattern, nor is that of a file that exists.
static Fields matches(const char *directory, const char *pattern) {
    Fields found = {0};
    struct stat status;
    glob_t names;
    if (lstat(path_from(directory, pattern), &status) == 0) {
        fields_add(&found, "path=%s", path_from(directory, pattern));
    } else if ((pattern[0] == '/' || chdir(directory) == 0) && glob(pattern, 0, NULL, &names) == 0) {
        for (size_t i = 0; i < names.gl_pathc; i++) {
            fields_add(&found, "path=%s", path_from(directory, names.gl_pathv[i]));
        }
    }
    return found;
}

static char **sources(const char *directory, const char *pattern) {
    Fields *found = resize(NULL, sizeof *found);
    *found = matches(directory, pattern);
    if (found->size == 0) {
        errno = ENOENT;
        errand_fail(path_from(directory, pattern));
    }
    return field_list(found, "path");
}

char *last_name(const char *path) {
    char *copy = format("%s", path);
    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/';) {
        copy[--length] = '\0';
    }
    return basename(copy);
}

// Where a copy of the source ends up.
static const char *landing(const char *source, const char *target) {
    return is_directory(target) ? path_from(target, last_name(source)) : target;
}

// Runs cp, or the node's copy command if there is a host. What is already in its place is not copied onto itself.
bool copy_files(const Fields *order, const Step *step, char **from, const char *to) {
    Fields command = {0};
    char *cp[] = {"/bin/cp", "-RHp", NULL};
    for (char **word = step->host[0] ? field_list(order, "copier") : cp; *word; word++) {
        fields_add(&command, "arg=%s", *word);
    }
    size_t without_files = command.size;
    for (; *from; from++) {
        if (step->host[0] || !is_same_file(*from, landing(*from, to))) {
            fields_add(&command, "arg=%s", scp_source(order, step, *from));
        }
    }
    if (command.size == without_files) {
        return true;
    }
    fields_add(&command, "arg=%s", scp_target(order, step, to));
    return errand_execute(field(&command, "arg"), field_list(&command, "arg"));
}

// Makes the sandbox, or checks the home. A node that lacks the user or the home then fails the start, and not the
// stage-in.
void copy_prepare(const Fields *order, const Step *step, const char *home) {
    (void)step;
    if (!field(order, "sandbox")) {
        if (chdir(home) != 0) {
            errand_report("blame", blame_for_home(errno));
            errand_fail(format("cannot enter %s", home));
        }
        return;
    }
    const char *sandbox = job_directory(order, home);
    if (mkdir(sandbox, 0700) != 0) {
        if (field(order, "sandbox")[0] != '/' || errno == EDQUOT) {
            errand_report("blame", blame_for_home(errno));
        }
        errand_fail(format("cannot make %s", sandbox));
    }
    errand_report("sandbox", sandbox);
    errand_report("remove", sandbox);
}

static void report_new(const Fields *order, const char *claimed, const Fields *before, const Fields *after) {
    char **old = field_list(before, "path");
    for (char **path = field_list(after, "path"); *path; path++) {
        // Both lists are sorted.
        while (*old && strcmp(*old, *path) < 0) {
            old++;
        }
        if (!*old || strcmp(*old, *path) != 0) {
            inputs_report(order, claimed, *path);
        }
    }
}

static bool copy_sparing_output(const Fields *order, const Step *step, char **from, const char *target) {
    for (char **source = from; *source; source++) {
        overwrite_check(step, *source, landing(*source, target));
    }
    return copy_files(order, step, from, target);
}

// As on this host, a file that has the very name goes before the files that its brackets would match.
static bool fetch(const Fields *order, const Step *step, const char *target) {
    char *remote[] = {format("%s:%s", step->host, step->path), NULL};
    if (strchr(step->path, '[') && !strpbrk(step->path, "*?") && copy_files(order, step, remote, target)) {
        return true;
    }
    Step pattern = *step;
    pattern.has_wildcards = true;
    return copy_files(order, &pattern, remote, target);
}

// What another host will send is not known. Where it might land on a job's output, it is fetched beside that first.
static bool fetch_sparing_output(const Fields *order, const Step *step, const char *target, const Fields *present) {
    bool is_risky = false;
    for (char **path = field_list(present, "path"); *path && !is_risky; path++) {
        is_risky = overwrite_is_possible(*path);
    }
    if (!is_directory(target)) {
        overwrite_check(step, "/dev/null", target);
    }
    if (!is_risky) {
        return fetch(order, step, target);
    }
    char *fetched = path_from(target, ".partita.XXXXXX");
    if (!mkdtemp(fetched)) {
        errand_fail(target);
    }
    errand_report("remove", fetched);
    Step here = *step;
    here.host = "";
    bool copied = fetch(order, step, fetched) &&
                  copy_sparing_output(order, &here, sources(fetched, last_name(step->path)), target);
    errand_execute("/bin/rm", (char *[]){"rm", "-rf", fetched, NULL});
    return copied;
}

// Only what the copy has made is removed later, never a file or a directory that was there before.
void copy_in(const Fields *order, const Step *step, const char *home) {
    const char *target = path_from(job_directory(order, home), step->local);
    char **from = step->host[0] ? NULL : sources(home, step->path);
    inputs_claim(order, target);
    bool into = is_directory(target);
    const char *claimed = into ? path_from(target, last_name(step->path)) : target;
    if (into) {
        inputs_claim(order, claimed);
    }
    bool existed = faccessat(AT_FDCWD, target, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
    Fields before = into ? matches(target, last_name(step->path)) : (Fields){0};
    bool copied =
        from ? copy_sparing_output(order, step, from, target) : fetch_sparing_output(order, step, target, &before);
    bool goes_with_sandbox = field(order, "sandbox") && holds(job_directory(order, home), target);
    if (into && !goes_with_sandbox) {
        Fields after = matches(target, last_name(step->path));
        report_new(order, claimed, &before, &after);
    } else if (!existed && !goes_with_sandbox) {
        inputs_report(order, claimed, target);
    }
    if (!copied) {
        _exit(1);
    }
}

static bool was_target(const Fields *earlier, const char *target) {
    char **targets = field_list(earlier, "target");
    while (*targets && strcmp(*targets, target) != 0) {
        targets++;
    }
    return *targets;
}

// Whether a pattern can match two files of one name.
static bool spans_directories(const char *pattern) {
    const char *wildcard = strpbrk(pattern, "*?[");
    return wildcard && strchr(wildcard, '/');
}

// Another host may see the same file at the same path, in which case the original is the only copy.
void copy_out(const Fields *order, const Step *step, const char *home) {
    const char *directory = job_directory(order, home);
    char **from = sources(directory, step->local);
    const char *here = path_from(home, step->path);
    const char *target = step->host[0] ? format("%s:%s", step->host, step->path) : here;
    // What another host has is not known. It is taken for a directory, and has to be one for a second item.
    const char *remote = format("%s:%s", step->host, path_canonical(here));
    if (step->host[0] && was_target(step->earlier, remote) && target[strlen(target) - 1] != '/') {
        target = format("%s/", target);
    }
    Fields copies = {0};
    for (char **source = from; *source; source++) {
        if (!results_prepare(order, field(order, "sandbox") ? directory : NULL, *source)) {
            errand_report("keep", *source);
        }
        const char *place =
            step->host[0] ? path_from(remote, last_name(*source)) : path_canonical(landing(*source, here));
        results_check(step->earlier, *source, place);
        overwrite_check(step, *source, landing(*source, here));
        if (spans_directories(step->local)) {
            results_check(&copies, *source, place);
        }
        fields_add(&copies, "from=%s%cto=%s", *source, '\0', place);
    }
    if (step->host[0]) {
        overwrite_check_remote(order, step, from);
    }
    errand_report("target", remote);
    if (write(STDOUT_FILENO, copies.bytes, copies.size) < 0 || !copy_files(order, step, from, target)) {
        _exit(1);
    }
    for (; *from; from++) {
        if (is_same_file(*from, landing(*from, here)) || holds(*from, home)) {
            errand_report("keep", *from);
        } else if (!holds(*from, directory)) {
            errand_report("remove", *from);
        }
    }
}
