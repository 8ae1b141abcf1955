package org.partita.server.job.command;

import java.util.Set;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.rule.ReservationRule;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.RunNotice;

/** Computes a job's resource request after some of its resources are changed. */
record ResourceAlteration(ClusterState state, Job job, Resources changes) {

    private static final Set<String> SHAPE_RESOURCES =
            Set.of(BuiltInResources.SELECT, BuiltInResources.NODES, BuiltInResources.PLACE);

    ResourceRequest alteredRequest(Role role, long now) {
        RequestReferenceValidator.checkTargetQueues(changes, state);
        Run run = job.activeRun().orElse(null);
        if (run == null) {
            return admittedRequest();
        }
        ResourceRequest before = job.request();
        for (String name : changes.values().keySet()) {
            if (!RunNotice.TimeLimits.RESOURCES.contains(name) && !name.equals(BuiltInResources.SOFT_WALLTIME)) {
                throw ErrorCode.JOB_RUNNING.about("Resource_List." + name);
            }
            if (before.resources().has(name)
                    && changes.amount(name) > before.resources().amount(name)) {
                JobControl.requireRole(role, Role.OPERATOR);
            }
        }
        Resources list = changes.withDefaults(WalltimeRules.withoutConflicts(before.resources(), changes));
        ResourceRequest after = new ResourceRequest(
                list.sorted(),
                before.select(),
                before.place(),
                admittedRequest().given());
        if (after.walltimeOrDefault() > before.walltimeOrDefault()
                && new ReservationRule()
                        .checkPlacement(state, job.withRequest(after), run.placement(), now)
                        .isPresent()) {
            throw ErrorCode.NO_ROOM.because("a reservation needs the job's resources before then");
        }
        return after;
    }

    private ResourceRequest admittedRequest() {
        Resources given = explicitResources();
        Queue queue = state.queueOf(job);
        return new QueueAdmission(state, job.spec().owner(), given, (in, request) -> job)
                .buildRequest(
                        queue,
                        retainedDefaults(given).withDefaults(queue.settings().resources(Queue.RESOURCES_DEFAULT)));
    }

    /** Returns the changes, together with the earlier explicit resources that are compatible with them. */
    private Resources explicitResources() {
        ResourceRequest before = job.request();
        Resources kept = WalltimeRules.withoutConflicts(before.given(), changes);
        if (changes.has(BuiltInResources.NODES)) {
            kept = kept.filter(name -> !SHAPE_RESOURCES.contains(name));
        } else if (changes.has(BuiltInResources.SELECT) || changes.has(BuiltInResources.PLACE)) {
            kept = state.catalog()
                    .filter(kept, def -> !def.isHostLevel())
                    .without(BuiltInResources.NODES)
                    .withDefaults(before.resources()
                            .filter(name ->
                                    name.equals(BuiltInResources.SELECT) || name.equals(BuiltInResources.PLACE)));
        }
        return changes.withDefaults(kept);
    }

    /** The job keeps the defaults that it was given, even if they came from a routing queue or have changed since. */
    private Resources retainedDefaults(Resources given) {
        ResourceRequest before = job.request();
        Resources taken = before.resources()
                .except(before.given())
                .filter(name -> !SHAPE_RESOURCES.contains(name))
                .without(BuiltInResources.NODECT);
        return given.filter(SHAPE_RESOURCES::contains).isEmpty()
                ? taken
                : taken.except(before.select().totals());
    }
}
