// Spells a path on another host so that the copy command takes it as text.
//
// scp has two protocols. The old one, like rcp, hands the path to a shell on the other host. With SFTP, a source is a
// pattern, in which a backslash escapes as in a shell, and a target is taken as it is. No spelling of a target suits
// both. Nor does scp's version tell: RHEL 9's 8.7 uses SFTP, and -O turns any later one back.
#include "shepherd.h"

#include <ctype.h>
#include <sys/mman.h>

typedef enum { VERBATIM, SHELL, SFTP } Protocol;

// With false in the place of ssh, scp says what it would have the other host run, and reaches nobody.
static Protocol ask_scp(const Fields *order, const char *host) {
    int said = memfd_create("scp", MFD_CLOEXEC), usual = dup(STDERR_FILENO);
    if (said < 0 || usual < 0) {
        errand_fail("cannot ask scp for its protocol");
    }
    Fields command = {0}, answer = {0};
    char *question[] = {"-v", "-S", "/bin/false", format("%s:/dev/null", host), "/dev/null", NULL};
    for (char ***list = (char **[]){field_list(order, "copier"), question, NULL}; *list; list++) {
        for (char **word = *list; *word; word++) {
            fields_add(&command, "arg=%s", *word);
        }
    }
    dup2(said, STDERR_FILENO);
    errand_execute(field(&command, "arg"), field_list(&command, "arg"));
    dup2(usual, STDERR_FILENO);
    lseek(said, 0, SEEK_SET);
    fields_read(&answer, said);
    const char *text = answer.bytes ? answer.bytes : "";
    return strstr(text, ", command scp ") ? SHELL : strstr(text, ", command sftp") ? SFTP : VERBATIM;
}

// To a program of another name, the question's options could mean anything.
static Protocol protocol(const Fields *order, const char *host) {
    const char *name = last_name(field(order, "copier"));
    return strstr(name, "scp") ? ask_scp(order, host) : strstr(name, "rcp") ? SHELL : VERBATIM;
}

// It has to be backslashes: scp checks the names that arrive against the source, and knows no quotes.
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

// The same word if it names a file of this host, or needs no escape. Most need none, and so cost no question.
static const char *for_shell(const Step *step, const char *word, const char *spared) {
    size_t length = strlen(step->host);
    bool is_remote = length > 0 && strncmp(word, step->host, length) == 0 && word[length] == ':';
    const char *text = is_remote ? escaped(word, length + 1, spared) : word;
    return strcmp(text, word) == 0 ? word : text;
}

const char *scp_source(const Fields *order, const Step *step, const char *word) {
    // A ! or ^ after [ turns a set around, and means nothing to a shell that reads no terminal.
    const char *spared = !step->has_wildcards ? "" : strstr(word, "[!") || strstr(word, "[^") ? "*?[]!^" : "*?[]";
    const char *text = for_shell(step, word, spared);
    return text != word && protocol(order, step->host) != VERBATIM ? text : word;
}

const char *scp_target(const Fields *order, const Step *step, const char *word) {
    const char *text = for_shell(step, word, "");
    return text != word && protocol(order, step->host) == SHELL ? text : word;
}
