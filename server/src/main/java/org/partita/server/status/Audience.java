package org.partita.server.status;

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
import org.partita.server.machine.Caller;
import org.partita.server.writer.Writer;

/**
 * Who reads jobs, and which attributes they want.
 *
 * @param role the caller's role in the cluster
 * @param fields empty for all
 */
public record Audience(Caller caller, Role role, Set<String> fields) {
    private static final List<Attribute<?>> FROM_INPUT = List.of(
            JobAttributes.VARIABLE_LIST,
            JobAttributes.SUBMIT_ARGUMENTS,
            JobAttributes.EXECUTABLE,
            JobAttributes.ARGUMENT_LIST);

    /** What a caller may see now. */
    public static JobVisibility visibility(Writer writer, Caller caller) {
        return new JobVisibility(writer.view(), caller.asOwner(), writer.role(caller));
    }

    /** Reads a list of attribute names, and refuses unknown ones. A group such as "estimated" stands for its members. */
    public static Audience of(Caller caller, Role role, List<String> names) {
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
        return new Audience(caller, role, fields);
    }

    /** In the order of their table. */
    public List<Attribute<?>> attributes() {
        return JobAttributes.TABLE.all().stream().filter(this::asks).toList();
    }

    private boolean asks(Attribute<?> attribute) {
        return fields.isEmpty() || fields.contains(attribute.name());
    }

    public boolean asksForInputs() {
        return FROM_INPUT.stream().anyMatch(this::asks);
    }

    public JobVisibility in(ClusterState view) {
        return new JobVisibility(view, caller.asOwner(), role);
    }

    public Role roleFor(Job job) {
        return caller.roleFor(job, role);
    }

    public boolean seesOnlyOwnJobs(Server server) {
        return JobVisibility.isLimited(server, role);
    }

    /** Refuses a job that was not found, or is not for this reader. */
    public Job readable(Server server, @Nullable Job job, boolean evenIfFinished) {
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
