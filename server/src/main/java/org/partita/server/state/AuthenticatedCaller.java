package org.partita.server.state;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;

/**
 * The authenticated sender of a request.
 *
 * @param groups the user's groups, with the primary group first
 * @param hasPassedHooks whether the request has been through the hooks, before which its resources were checked against the
 *     caller's role
 * @param run the run from inside which the request was sent, if any
 * @param isUnprivileged whether the caller is limited to a user's rights, even if listed as a manager or an operator
 */
public record AuthenticatedCaller(
        String user,
        List<String> groups,
        String host,
        boolean hasPassedHooks,
        @Nullable RunId run,
        boolean isUnprivileged) {
    public AuthenticatedCaller {
        groups = List.copyOf(groups);
    }

    public AuthenticatedCaller(String user, List<String> groups, String host) {
        this(user, groups, host, false, null, false);
    }

    public AuthenticatedCaller afterHooks() {
        return new AuthenticatedCaller(user, groups, host, true, run, isUnprivileged);
    }

    public AuthenticatedCaller insideRun(RunId job) {
        return new AuthenticatedCaller(user, groups, host, hasPassedHooks, job, isUnprivileged);
    }

    public AuthenticatedCaller withGroups(List<String> currentGroups) {
        return new AuthenticatedCaller(user, currentGroups, host, hasPassedHooks, run, isUnprivileged);
    }

    public AuthenticatedCaller asUnprivileged() {
        return new AuthenticatedCaller(user, groups, host, hasPassedHooks, run, true);
    }

    /**
     * Returns the job from inside which the request was sent. Refuses a run that has ended or been replaced, since it
     * must not act for a later run.
     */
    public Optional<Job> enclosingJob(ClusterState state) {
        return Optional.ofNullable(run)
                .map(own -> state.job(own.job())
                        .filter(job ->
                                job.runId().equals(own) && job.activeRun().isPresent())
                        .orElseThrow(() -> ErrorCode.BAD_STATE.because("the job that asks has ended")));
    }

    /**
     * Returns the role against which requested resources are checked. Hooks may add resources that the caller could not
     * request.
     */
    public Role roleForResources(Role own) {
        return hasPassedHooks ? Role.MANAGER : own;
    }

    public Actor actor() {
        return new Actor.ByUser(user, host);
    }

    public String text() {
        return user + "@" + host;
    }

    /** Returns the caller's role for one job, given their role in the cluster. */
    public Role roleFor(Job job, Role clusterRole) {
        return clusterRole == Role.USER && job.spec().owner().user().equals(user) ? Role.OWNER : clusterRole;
    }

    /** An operator may control anyone's job, but may not affect which programs it runs or which files it reads. */
    public boolean mayActAsOwnerOf(Job job, Role clusterRole) {
        return clusterRole.isAtLeast(Role.MANAGER) || job.spec().owner().user().equals(user);
    }

    public Owner asOwner() {
        return new Owner(user, groups.isEmpty() ? List.of(user) : groups, host);
    }

    /** Whether a list of user@host entries, such as managers, includes this caller. */
    public boolean isListedIn(List<String> entries) {
        return !isUnprivileged && entries.stream().anyMatch(entry -> Acl.matchesWithHost(entry, user::equals, host));
    }
}
