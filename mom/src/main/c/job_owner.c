// Acts as the job's owner. A user lookup or a user's file system can hang, so only a shepherd's children do that, never
// the shepherd itself.
#include "shepherd.h"

#include <grp.h>

enum { MAX_GROUPS = 65536 }; // Linux's own limit

const struct passwd *owner_find(const Fields *order, char **failure) {
    const char *user = field(order, "user");
    const struct passwd *owner = getpwnam(user);
    if (!owner) {
        *failure = format("there is no user %s on this node", user);
    } else if (geteuid() != 0 && owner->pw_uid != geteuid()) {
        *failure = format("this node's pbs_mom is not run by root, so it cannot run jobs as %s", user);
        owner = NULL;
    } else if (owner->pw_uid == 0 && field(order, "reject_root")) {
        *failure = format("$reject_root_scripts keeps the jobs of %s, who is root, off this node", user);
        owner = NULL;
    }
    return owner;
}

static bool is_member(const struct passwd *owner, gid_t group) {
    static gid_t groups[MAX_GROUPS];
    int count = MAX_GROUPS;
    count = getgrouplist(owner->pw_name, owner->pw_gid, groups, &count);
    for (int i = 0; i < count; i++) {
        if (groups[i] == group) {
            return true;
        }
    }
    return false;
}

// Finds the group that the job runs in. The owner may have left it since submission, so membership is checked again on
// this node.
bool owner_group(const Fields *order, const struct passwd *owner, gid_t *group, char **failure) {
    const char *name = field(order, "group");
    if (!name) {
        *group = owner->pw_gid;
        return true;
    }
    const struct group *chosen = getgrnam(name);
    if (chosen) {
        *group = chosen->gr_gid;
    }
    if (!chosen || !is_member(owner, *group)) {
        *failure = format("%s is not in group %s on this node", owner->pw_name, name);
        return false;
    }
    if (geteuid() != 0 && *group != getegid()) {
        *failure = format("this node's pbs_mom is not run by root, so it cannot run jobs in group %s", name);
        return false;
    }
    return true;
}

bool owner_become(const struct passwd *owner, gid_t group) {
    return limits_drop_oom_protection() && (geteuid() != 0 || (initgroups(owner->pw_name, owner->pw_gid) == 0 &&
                                                               setgid(group) == 0 && setuid(owner->pw_uid) == 0));
}

// Runs a function in a child process, as the owner. Returns whether it succeeded within the timeout.
bool owner_run(OwnerAction *action, const Fields *order, const Fields *report, int64_t timeout_millis) {
    pid_t child = fork();
    if (child == 0) {
        char *failure;
        const struct passwd *owner = owner_find(order, &failure);
        if (!owner || !owner_become(owner, owner->pw_gid) || chdir("/") != 0) {
            _exit(1);
        }
        action(order, report);
        _exit(0);
    }
    if (child < 0) {
        return false;
    }
    int64_t deadline = now() + timeout_millis;
    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        if (now() >= deadline) {
            kill(child, SIGKILL);
            return false;
        }
        await_signal(SIGCHLD, deadline);
    }
    return status == 0;
}
