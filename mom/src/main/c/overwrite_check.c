// Fails a staging step whose copy would overwrite the output of a running job, or the job's own output.
#include "shepherd.h"

#include <dirent.h>
#include <sys/mman.h>

// The script that the remote host runs. Its arguments are the target and the job's own output files, and it reads the
// names of the files to be copied from its standard input.
#define REMOTE_SCRIPT                                                                                                  \
    "t=$1; shift; while IFS= read -r n; do if [ -d \"$t\" ]; then f=$t/$n; else f=$t${n#\"${n%%/*}\"}; fi; "           \
    "[ -f \"$f\" ] || continue; if [ \"$f\" -ef \"$1\" ] || [ \"$f\" -ef \"$2\" ] || " MARK_SCRIPT "; "                \
    "then echo \"output:$f\"; fi; done"
#define LOCAL_SCRIPT "names=$1 found=$2; shift 2; \"$@\" <\"$names\" >\"$found\" 2>/dev/null"
#define FOUND "output:"

static _Noreturn void refuse(const char *path) {
    dprintf(STDERR_FILENO, "it would overwrite a job's output, %s", path);
    _exit(1);
}

// Calls visit with each entry of a directory, and returns the first result that is not NULL.
typedef const char *EntryVisitor(const char *source, const char *place, const void *context);

static const char *visit_entries(const char *source, const char *place, EntryVisitor *visit, const void *context) {
    DIR *entries = opendir(source);
    const char *found = NULL;
    for (struct dirent *entry; entries && !found && (entry = readdir(entries));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            char *from = path_from(source, entry->d_name), *to = path_from(place, entry->d_name);
            found = visit(from, to, context);
            free(from);
            free(to);
        }
    }
    if (entries) {
        closedir(entries);
    }
    return found;
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

// Returns the output file that copying the source to this place would overwrite, or NULL. If earlier is NULL, it
// returns any running job's output file at or below the place.
static const char *find_endangered_output(const char *source, const char *place, const void *earlier) {
    if (!exists(place) || (earlier && is_same_file(source, place))) {
        return NULL;
    }
    if (is_directory(place)) {
        return is_link(source) ? NULL : visit_entries(source, place, find_endangered_output, earlier);
    }
    bool is_output = marks_is_path_in_use(place);
    for (char *own = earlier ? field(earlier, "own_output") : NULL; own;
         own = field_after(earlier, "own_output", own)) {
        is_output |= is_same_file(own, place);
    }
    return is_output ? format("%s", place) : NULL;
}

bool overwrite_is_possible(const char *place) {
    return find_endangered_output(path_canonical(place), place, NULL);
}

void overwrite_check(const Step *step, const char *source, const char *place) {
    const char *output = find_endangered_output(path_canonical(source), place, step->earlier);
    if (output) {
        refuse(output);
    }
}

static const char *list_names(const char *source, const char *name, const void *list) {
    if (is_directory(source) && !is_link(source)) {
        return visit_entries(source, name, list_names, list);
    }
    dprintf(*(const int *)list, "%s\n", name);
    return NULL;
}

static const char *own_output(const Fields *order, const Step *step, const char *stream) {
    const char *host = field(order, format("%s_host", stream));
    return host && strcmp(host, step->host) == 0 ? field(order, stream) : "";
}

// A host that runs no remote commands runs no jobs either, so the check passes if the command fails.
void overwrite_check_remote(const Fields *order, const Step *step, char **from) {
    if (!field(order, "remote_shell")) {
        return;
    }
    int names = memfd_create("names", 0), found = memfd_create("found", 0);
    for (; *from; from++) {
        list_names(path_canonical(*from), path_basename(*from), &names);
    }
    Fields command = {0};
    fields_add(&command, "arg=sh%carg=-c%carg=%s%carg=sh%carg=/proc/self/fd/%d%carg=/proc/self/fd/%d", '\0', '\0',
               LOCAL_SCRIPT, '\0', '\0', names, '\0', found);
    remote_command(&command, order, step->host, REMOTE_SCRIPT,
                   (const char *[]){step->path[0] ? step->path : ".", own_output(order, step, "stdout"),
                                    own_output(order, step, "stderr"), NULL});
    step_execute("/bin/sh", field_list(&command, "arg"));
    Fields answer = {0};
    fields_read(&answer, found);
    char *output = answer.bytes ? strstr(answer.bytes, FOUND) : NULL;
    if (output) {
        refuse(format("%s:%s", step->host, strtok(output + strlen(FOUND), "\n")));
    }
}
