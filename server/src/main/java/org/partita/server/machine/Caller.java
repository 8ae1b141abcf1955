package org.partita.server.machine;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.Acl;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;

/**
 * Who sent a request.
 *
 * @param groups primary first
 * @param hooked whether hooks have had the request, after its resources were checked against the caller's role
 * @param run the job that they ask from inside
 * @param ordinary whether no list makes them a manager or an operator
 */
public record Caller(
        String user,
        List<String> groups,
        String host,
        boolean hooked,
        @Nullable RunId run,
        boolean ordinary) {
    public Caller {
        groups = List.copyOf(groups);
    }

    public Caller(String user, List<String> groups, String host) {
        this(user, groups, host, false, null, false);
    }

    public Caller afterHooks() {
        return new Caller(user, groups, host, true, run, ordinary);
    }

    public Caller inside(RunId job) {
        return new Caller(user, groups, host, hooked, job, ordinary);
    }

    public Caller inGroups(List<String> present) {
        return new Caller(user, present, host, hooked, run, ordinary);
    }

    public Caller asOrdinary() {
        return new Caller(user, groups, host, hooked, run, true);
    }

    /** The job that they ask from inside. A run that has been replaced must not act for the one that followed it. */
    public Optional<Job> jobIn(ClusterState state) {
        return Optional.ofNullable(run)
                .map(own -> state.job(own.job())
                        .filter(job ->
                                job.runId().equals(own) && job.activeRun().isPresent())
                        .orElseThrow(() -> ErrorCode.BAD_STATE.because("the job that asks has ended")));
    }

    /** Hooks may add resources that the caller could not ask for. */
    public Role roleForResources(Role own) {
        return hooked ? Role.MANAGER : own;
    }

    public String text() {
        return user + "@" + host;
    }

    /** A caller's role for one job, given the role that they have in the cluster. */
    public Role roleFor(Job job, Role inCluster) {
        return inCluster == Role.USER && job.spec().owner().user().equals(user) ? Role.OWNER : inCluster;
    }

    /** An operator may steer anyone's job, but has no part in what it runs and reads. */
    public boolean mayActAsOwnerOf(Job job, Role inCluster) {
        return inCluster.covers(Role.MANAGER) || job.spec().owner().user().equals(user);
    }

    public Owner asOwner() {
        return new Owner(user, groups.isEmpty() ? List.of(user) : groups, host);
    }

    /** Whether a list of user@host, such as managers, names this caller. */
    public boolean isAmong(List<String> entries) {
        return !ordinary && entries.stream().anyMatch(entry -> Acl.matchesWithHost(entry, user::equals, host));
    }
}
