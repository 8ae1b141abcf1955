// Escapes a remote path so that the copy command takes it literally. scp has two protocols. The old one, like rcp,
// passes the path to a shell on the remote host. With SFTP, a source is a pattern with shell-like backslash escapes,
// and a target is literal. No escaping of a target works for both. The version of scp does not identify the protocol:
// RHEL 9's 8.7 uses SFTP, and -O switches any later one back.
#include "shepherd.h"

#include <ctype.h>
#include <sys/mman.h>

typedef enum { VERBATIM, SHELL, SFTP } Protocol;

// Runs scp with /bin/false in place of ssh. It then prints the remote command that it would use, without connecting.
static Protocol probe_scp_protocol(const Fields *order, const char *host) {
    int said = memfd_create("scp", MFD_CLOEXEC), usual = dup(STDERR_FILENO);
    if (said < 0 || usual < 0) {
        step_fail("cannot ask scp for its protocol");
    }
    Fields command = {0}, answer = {0};
    char *question[] = {"-v", "-S", "/bin/false", format("%s:/dev/null", host), "/dev/null", NULL};
    for (char ***list = (char **[]){field_list(order, "copier"), question, NULL}; *list; list++) {
        for (char **word = *list; *word; word++) {
            fields_add(&command, "arg=%s", *word);
        }
    }
    dup2(said, STDERR_FILENO);
    step_execute(field(&command, "arg"), field_list(&command, "arg"));
    dup2(usual, STDERR_FILENO);
    lseek(said, 0, SEEK_SET);
    fields_read(&answer, said);
    const char *text = answer.bytes ? answer.bytes : "";
    return strstr(text, ", command scp ") ? SHELL : strstr(text, ", command sftp") ? SFTP : VERBATIM;
}

// Only a program named like scp is probed, because the probe's options could mean anything to another program.
static Protocol protocol(const Fields *order, const char *host) {
    const char *name = path_basename(field(order, "copier"));
    return strstr(name, "scp") ? probe_scp_protocol(order, host) : strstr(name, "rcp") ? SHELL : VERBATIM;
}

// Escapes with backslashes, because scp checks the received names against the source and does not understand quotes.
static const char *escaped(const char *word, size_t start, const char *spared) {
    char *text = resize(NULL, 2 * strlen(word) + 1), *end = mempcpy(text, word, start);
    for (const char *c = word + start; *c; c++) {
        bool is_home = *c == '~' && c == word + start;
        if (isascii(*c) && !isalnum(*c) && !strchr("/._-+,:@", *c) && !strchr(spared, *c) && !is_home) {
            *end++ = '\\';
        }
        *end++ = *c;
    }
    *end = '\0';
    return text;
}

// Returns the same pointer if the path is local or needs no escaping. That is the usual case, and it avoids the
// protocol probe.
static const char *escape_if_remote(const Step *step, const char *word, const char *spared) {
    size_t length = strlen(step->host);
    bool is_remote = length > 0 && strncmp(word, step->host, length) == 0 && word[length] == ':';
    const char *text = is_remote ? escaped(word, length + 1, spared) : word;
    return strcmp(text, word) == 0 ? word : text;
}

const char *scp_source(const Fields *order, const Step *step, const char *word) {
    // A ! or ^ after [ negates the set, and has no other meaning to a non-interactive shell.
    const char *spared = !step->has_wildcards ? "" : strstr(word, "[!") || strstr(word, "[^") ? "*?[]!^" : "*?[]";
    const char *text = escape_if_remote(step, word, spared);
    return text != word && protocol(order, step->host) != VERBATIM ? text : word;
}

const char *scp_target(const Fields *order, const Step *step, const char *word) {
    const char *text = escape_if_remote(step, word, "");
    return text != word && protocol(order, step->host) == SHELL ? text : word;
}
