package org.partita.server.http;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.ClusterState;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/**
 * A caller who reads jobs, and the attributes that they have requested.
 *
 * @param role the caller's role in the cluster
 * @param fields the requested attributes, or empty for all
 */
public record JobViewer(AuthenticatedCaller caller, Role role, Set<String> fields) {
    private static final List<Attribute<?>> FROM_INPUT = List.of(
            JobAttributes.VARIABLE_LIST,
            JobAttributes.SUBMIT_ARGUMENTS,
            JobAttributes.EXECUTABLE,
            JobAttributes.ARGUMENT_LIST);

    /** What a caller may see now. */
    public static JobVisibility visibility(ReadView readView, AuthenticatedCaller caller) {
        return new JobVisibility(readView.view(), caller.asOwner(), readView.roleOf(caller));
    }

    /**
     * Parses a list of attribute names, and refuses unknown ones. A group such as "estimated" stands for its members.
     */
    public static JobViewer of(AuthenticatedCaller caller, Role role, List<String> names) {
        Set<String> fields = new HashSet<>();
        for (String name : names) {
            List<String> group = JobAttributes.TABLE.all().stream()
                    .map(Attribute::name)
                    .filter(member -> member.startsWith(name + "."))
                    .toList();
            if (group.isEmpty()) {
                fields.add(
                        name.equals("id")
                                ? name
                                : JobAttributes.TABLE.require(name).name());
            }
            fields.addAll(group);
        }
        return new JobViewer(caller, role, fields);
    }

    /** Returns the requested attributes, in the order of the attribute table. */
    public List<Attribute<?>> attributes() {
        return JobAttributes.TABLE.all().stream().filter(this::wants).toList();
    }

    private boolean wants(Attribute<?> attribute) {
        return fields.isEmpty() || fields.contains(attribute.name());
    }

    public boolean wantsInputs() {
        return FROM_INPUT.stream().anyMatch(this::wants);
    }

    public JobVisibility visibilityIn(ClusterState view) {
        return new JobVisibility(view, caller.asOwner(), role);
    }

    public Role roleFor(Job job) {
        return caller.roleFor(job, role);
    }

    public boolean seesOnlyOwnJobs(Server server) {
        return JobVisibility.isLimited(server, role);
    }

    /**
     * Refuses a job that was not found, that this caller may not see, or that has finished unless finished jobs are
     * allowed.
     */
    public Job requireReadable(Server server, @Nullable Job job, boolean evenIfFinished) {
        if (job == null) {
            throw ErrorCode.UNKNOWN_JOB.refusal();
        }
        if (!maySee(server, job)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (job.outcome().isPresent() && !evenIfFinished) {
            throw ErrorCode.JOB_FINISHED.refusal();
        }
        return job;
    }

    public boolean maySee(Server server, Job job) {
        return roleFor(job) != Role.USER || !seesOnlyOwnJobs(server);
    }
}
