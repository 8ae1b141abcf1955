// The steps of file staging. Each runs in its own process, as the job's owner. A step reports paths that may be removed
// after the job as "remove", and paths that must stay as "keep".
#include "shepherd.h"

#include <glob.h>

char *path_from(const char *directory, const char *path) {
    return path[0] == '/' ? format("%s", path) : format("%s/%s", directory, path);
}

// Returns the canonical form of a path, whether or not the file exists yet.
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

// Returns whether the path, with links resolved, is the directory or is inside it.
bool path_contains(const char *directory, const char *path) {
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

// Returns the files that match a pattern, as "path" fields. Wildcards are not expanded in the directory's name, or if a
// file with that literal name exists.
static Fields expand_pattern(const char *directory, const char *pattern) {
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

static char **expand_sources(const char *directory, const char *pattern) {
    Fields *found = resize(NULL, sizeof *found);
    *found = expand_pattern(directory, pattern);
    if (found->size == 0) {
        errno = ENOENT;
        step_fail(path_from(directory, pattern));
    }
    return field_list(found, "path");
}

char *path_basename(const char *path) {
    char *copy = format("%s", path);
    for (size_t length = strlen(copy); length > 1 && copy[length - 1] == '/';) {
        copy[--length] = '\0';
    }
    return basename(copy);
}

// Returns the path that a copy of the source will have.
static const char *copy_destination(const char *source, const char *target) {
    return is_directory(target) ? path_from(target, path_basename(source)) : target;
}

// Runs cp, or the node's copy command if the step has a host. A file is never copied onto itself.
bool copy_files(const Fields *order, const Step *step, char **from, const char *to) {
    Fields command = {0};
    char *cp[] = {"/bin/cp", "-RHp", NULL};
    for (char **word = step->host[0] ? field_list(order, "copier") : cp; *word; word++) {
        fields_add(&command, "arg=%s", *word);
    }
    size_t without_files = command.size;
    for (; *from; from++) {
        if (step->host[0] || !is_same_file(*from, copy_destination(*from, to))) {
            fields_add(&command, "arg=%s", scp_source(order, step, *from));
        }
    }
    if (command.size == without_files) {
        return true;
    }
    fields_add(&command, "arg=%s", scp_target(order, step, to));
    return step_execute(field(&command, "arg"), field_list(&command, "arg"));
}

// Creates the sandbox, or checks that the home can be entered. A node that lacks the user or the home then causes a
// start failure, not a stage-in failure.
void copy_prepare(const Fields *order, const Step *step, const char *home) {
    (void)step;
    if (!field(order, "sandbox")) {
        if (chdir(home) != 0) {
            step_report("blame", blame_for_home_error(errno));
            step_fail(format("cannot enter %s", home));
        }
        return;
    }
    const char *sandbox = job_directory(order, home);
    if (mkdir(sandbox, 0700) != 0) {
        if (field(order, "sandbox")[0] != '/' || errno == EDQUOT) {
            step_report("blame", blame_for_home_error(errno));
        }
        step_fail(format("cannot make %s", sandbox));
    }
    step_report("sandbox", sandbox);
    step_report("remove", sandbox);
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

static bool copy_protecting_output(const Fields *order, const Step *step, char **from, const char *target) {
    for (char **source = from; *source; source++) {
        overwrite_check(step, *source, copy_destination(*source, target));
    }
    return copy_files(order, step, from, target);
}

// Fetches from another host. As for local files, a literal name takes precedence over the files that its brackets would
// match.
static bool fetch(const Fields *order, const Step *step, const char *target) {
    char *remote[] = {format("%s:%s", step->host, step->path), NULL};
    if (strchr(step->path, '[') && !strpbrk(step->path, "*?") && copy_files(order, step, remote, target)) {
        return true;
    }
    Step pattern = *step;
    pattern.has_wildcards = true;
    return copy_files(order, &pattern, remote, target);
}

// The files that another host will send are not known in advance. If they could overwrite a job's output, they are
// fetched into a temporary directory and checked first.
static bool fetch_protecting_output(const Fields *order, const Step *step, const char *target, const Fields *present) {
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
        step_fail(target);
    }
    step_report("remove", fetched);
    Step here = *step;
    here.host = "";
    bool copied = fetch(order, step, fetched) &&
                  copy_protecting_output(order, &here, expand_sources(fetched, path_basename(step->path)), target);
    step_execute("/bin/rm", (char *[]){"rm", "-rf", fetched, NULL});
    return copied;
}

// Stages in one item. Only what the copy created is removed later, never a file or directory that existed before.
void copy_stage_in(const Fields *order, const Step *step, const char *home) {
    const char *target = path_from(job_directory(order, home), step->local);
    char **from = step->host[0] ? NULL : expand_sources(home, step->path);
    inputs_claim(order, target);
    bool into = is_directory(target);
    const char *claimed = into ? path_from(target, path_basename(step->path)) : target;
    if (into) {
        inputs_claim(order, claimed);
    }
    bool existed = faccessat(AT_FDCWD, target, F_OK, AT_SYMLINK_NOFOLLOW) == 0;
    Fields before = into ? expand_pattern(target, path_basename(step->path)) : (Fields){0};
    bool copied = from ? copy_protecting_output(order, step, from, target)
                       : fetch_protecting_output(order, step, target, &before);
    bool goes_with_sandbox = field(order, "sandbox") && path_contains(job_directory(order, home), target);
    if (into && !goes_with_sandbox) {
        Fields after = expand_pattern(target, path_basename(step->path));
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

// Returns whether a pattern can match files with the same name in different directories.
static bool spans_directories(const char *pattern) {
    const char *wildcard = strpbrk(pattern, "*?[");
    return wildcard && strchr(wildcard, '/');
}

// Stages out one item. The other host may see the same file at the same path, and then the original is the only copy
// and must be kept.
void copy_stage_out(const Fields *order, const Step *step, const char *home) {
    const char *directory = job_directory(order, home);
    char **from = expand_sources(directory, step->local);
    const char *here = path_from(home, step->path);
    const char *target = step->host[0] ? format("%s:%s", step->host, step->path) : here;
    // The remote target cannot be inspected. It is assumed to be a directory, and must be one if an earlier item had
    // the same target.
    const char *remote = format("%s:%s", step->host, path_canonical(here));
    if (step->host[0] && was_target(step->earlier, remote) && target[strlen(target) - 1] != '/') {
        target = format("%s/", target);
    }
    Fields copies = {0};
    for (char **source = from; *source; source++) {
        if (!stageout_prepare_source(order, field(order, "sandbox") ? directory : NULL, *source)) {
            step_report("keep", *source);
        }
        const char *place =
            step->host[0] ? path_from(remote, path_basename(*source)) : path_canonical(copy_destination(*source, here));
        stageout_check_collision(step->earlier, *source, place);
        overwrite_check(step, *source, copy_destination(*source, here));
        if (spans_directories(step->local)) {
            stageout_check_collision(&copies, *source, place);
        }
        fields_add(&copies, "from=%s%cto=%s", *source, '\0', place);
    }
    if (step->host[0]) {
        overwrite_check_remote(order, step, from);
    }
    step_report("target", remote);
    if (write(STDOUT_FILENO, copies.bytes, copies.size) < 0 || !copy_files(order, step, from, target)) {
        _exit(1);
    }
    for (; *from; from++) {
        if (is_same_file(*from, copy_destination(*from, here)) || path_contains(*from, home)) {
            step_report("keep", *from);
        } else if (!path_contains(*from, directory)) {
            step_report("remove", *from);
        }
    }
}
