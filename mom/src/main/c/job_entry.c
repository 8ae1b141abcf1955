// Runs between the login shell and the job. It restores the variables that the profile reset and passes on the job's
// arguments, so that none of the job's text needs shell quoting.
#include "shepherd.h"

#define EXEC_FAILED 254

void entry_print_exec_error(const char *program) {
    dprintf(STDERR_FILENO, "pbs_mom, exec of %s failed with error: %s\n", program, strerror(errno));
}

void entry_fail(const char *program) {
    entry_print_exec_error(program);
    _exit(EXEC_FAILED);
}

static char *pop_variable(const char *name) {
    const char *value = getenv(name);
    char *copy = format("%s", value ? value : "");
    unsetenv(name);
    return copy;
}

// Points BASH_ENV at our file, which first reads the file that it replaces, such as Lmod's. A BASH_ENV inherited from
// another node or job may already name our own file, and is then not saved.
void entry_set_bash_env(const char *file) {
    const char *replaced = getenv("BASH_ENV");
    if (file && replaced && strcmp(basename(replaced), basename(file)) != 0) {
        setenv("PARTITA_BASH_ENV", replaced, true);
    }
    if (file) {
        setenv("BASH_ENV", file, true);
    }
}

static void repair_environment(const Fields *entry) {
    const char *path = getenv("PATH");
    setenv("PATH", path && *path ? format("%s:%s", field(entry, "path"), path) : field(entry, "path"), true);
    for (char **setting = field_list(entry, "env"); *setting; setting++) {
        putenv(*setting);
    }
}

static void empty_stdin(void) {
    close(STDIN_FILENO);
    if (open("/dev/null", O_RDONLY) != STDIN_FILENO) {
        entry_fail("the job");
    }
}

// A missing directory is the job's fault, not the node's.
static void enter_directory(const char *path) {
    if (!path) {
        return;
    }
    if (chdir(path) != 0) {
        dprintf(STDERR_FILENO, "pbs_mom, cannot enter %s: %s\n", path, strerror(errno));
        _exit(EXEC_FAILED);
    }
    setenv("PWD", path, true);
}

// Builds the job's command line. The shell runs a script that names no interpreter, and is itself the command if the
// job has none.
static char **command(const Fields *entry, const char *shell) {
    Fields *words = resize(NULL, sizeof *words);
    *words = (Fields){0};
    if (field(entry, "shell_script") || !field(entry, "arg")) {
        fields_add(words, "arg=%s", shell);
    }
    if (field(entry, "shell_script")) {
        fields_add(words, "arg=%s", field(entry, "shell_script"));
    }
    fields_add_all(words, entry);
    return field_list(words, "arg");
}

void entry_run(void) {
    unsetenv("PARTITA_SHEPHERD");
    char *shell = pop_variable("PARTITA_SHELL");
    char *file = pop_variable("PARTITA_ENTRY");
    Fields entry = {0};
    if (!fields_load(&entry, file)) {
        entry_fail(file);
    }
    repair_environment(&entry);
    entry_set_bash_env(field(&entry, "bash_env"));
    if (field(&entry, "interactive")) {
        dup2(STDOUT_FILENO, STDIN_FILENO);
    } else {
        empty_stdin();
    }
    enter_directory(field(&entry, "directory"));
    char **arguments = command(&entry, shell);
    execvp(arguments[0], arguments);
    entry_fail(arguments[0]);
}
