// Connects to a process that can run the command: the host's agent, or else a new JVM for this command alone.
#include "relay.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { RETRIES_PER_SECOND = 4 };

static char *skip_space(char *text) {
    return text + strspn(text, " \t");
}

static char *skip_optional(char *text, const char *word) {
    return skip_space(text + (strncmp(text, word, strlen(word)) == 0 ? strlen(word) : 0));
}

// Strips a trailing comment, white space and quotes from a value, in place.
static char *trim_value(char *value) {
    bool quoted = *value == '"' || *value == '\'';
    char *end = value + quoted;
    for (char *next = end; *next != '\0'; next++) {
        bool may_end = !quoted || (end > value + 1 && end[-1] == *value);
        if (may_end && *next == '#' && isspace((unsigned char)next[-1])) {
            break;
        }
        end = isspace((unsigned char)*next) ? end : next + 1;
    }
    *(end - quoted) = '\0';
    return value + quoted;
}

// Reads PBS_HOME from pbs.conf. It accepts the same lines as PbsConf.java: with a byte-order mark, export, quotes or a
// comment.
static bool find_home(char home[static PATH_MAX]) {
    const char *name = getenv("PBS_CONF_FILE");
    FILE *conf = fopen(name != NULL && *name != '\0' ? name : "/etc/pbs.conf", "re");
    if (conf == NULL) {
        return false;
    }
    home[0] = '\0';
    char line[PATH_MAX];
    while (fgets(line, sizeof line, conf) != NULL) {
        char *setting = skip_optional(skip_optional(line, "\xef\xbb\xbf"), "export ");
        int value_at = 0;
        sscanf(setting, "PBS_HOME = %n", &value_at);
        if (value_at > 0 && setting[value_at] != '\0') {
            strcpy(home, trim_value(setting + value_at));
        }
    }
    fclose(conf);
    return home[0] != '\0';
}

// An agent can make the relay read and write any of the user's files, so it must run as root or as the home's owner.
static void require_trusted_agent(int link, const char *home, const char *socket_path) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    struct stat status;
    if (getsockopt(link, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || stat(home, &status) != 0) {
        fail(1, "cannot tell who runs the agent at %s: %s", socket_path, strerror(errno));
    }
    if (peer.uid != 0 && peer.uid != status.st_uid) {
        fail(1, "the agent at %s runs as uid %u, which is neither root nor the home's owner", socket_path, peer.uid);
    }
}

// Programs poll with these commands, so they fail fast instead of waiting for an unresponsive agent.
bool is_status_command(void) {
    return strcmp(command_name, "qstat") == 0 || strcmp(command_name, "qselect") == 0 ||
           strcmp(command_name, "pbsnodes") == 0;
}

static int try_connect(void) {
    char home[PATH_MAX];
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int room = sizeof address.sun_path;
    if (!find_home(home) || snprintf(address.sun_path, (size_t)room, "%s/agent.sock", home) >= room) {
        return -1;
    }
    int link = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (link < 0) {
        fail(1, "cannot make a socket: %s", strerror(errno));
    }
    if (is_status_command()) {
        // Without a timeout, connecting and sending could block for ever on a frozen agent.
        setsockopt(link, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 1}, sizeof(struct timeval));
    }
    if (connect(link, (struct sockaddr *)&address, sizeof address) != 0) {
        close(link);
        return -1;
    }
    require_trusted_agent(link, home, address.sun_path);
    return link;
}

// Retries until the timeout, and returns -1 if no agent has accepted the connection by then.
int connect_to_agent(uint32_t timeout_seconds) {
    int link = try_connect();
    for (uint64_t left = (uint64_t)timeout_seconds * RETRIES_PER_SECOND; link < 0 && left > 0; left--) {
        usleep(1000000 / RETRIES_PER_SECOND);
        link = try_connect();
    }
    return link;
}

// Starts a JVM that has the link as its stdin and stdout, and exits when the link closes. It gets its own session, so
// that Ctrl-C does not reach it.
int start_jvm(void) {
    char *self = realpath("/proc/self/exe", NULL);
    char *launcher;
    int ends[2];
    if (self == NULL || asprintf(&launcher, "%.*s/partita-java", (int)(strrchr(self, '/') - self), self) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        fail(1, "no agent runs on this host, and a JVM cannot be started: %s", strerror(errno));
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    // A JVM does not start in a directory that has been removed.
    posix_spawn_file_actions_addchdir_np(&actions, "/");
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    const char *conf = getenv("PBS_CONF_FILE");
    char *arguments[] = {launcher, "command", conf == NULL ? NULL : realpath(conf, NULL), NULL};
    int error = posix_spawn(NULL, launcher, &actions, &attributes, arguments, environ);
    if (error != 0) {
        fail(1, "no agent runs on this host, and %s cannot be run: %s", launcher, strerror(error));
    }
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    free(arguments[2]);
    free(launcher);
    free(self);
    return ends[0];
}
