package org.partita.server.machine.job;

import java.util.Set;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.ReservedFit;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.Notice;

/** Works out what a job asks for once some of its resources are changed. */
record Resizing(ClusterState state, Job job, Resources changes) {

    private static final Set<String> SHAPE = Set.of(BuiltIn.SELECT, BuiltIn.NODES, BuiltIn.PLACE);

    Request request(Role role, long now) {
        NamedResources.checkTargetQueues(changes, state);
        Run run = job.activeRun().orElse(null);
        if (run == null) {
            return admitted();
        }
        Request before = job.request();
        for (String name : changes.values().keySet()) {
            if (!Notice.Limits.RESOURCES.contains(name) && !name.equals(BuiltIn.SOFT_WALLTIME)) {
                throw ErrorCode.JOB_RUNNING.about("Resource_List." + name);
            }
            if (before.resources().has(name)
                    && changes.amount(name) > before.resources().amount(name)) {
                JobControl.require(role, Role.OPERATOR);
            }
        }
        Resources list = changes.orElse(Walltimes.compatible(before.resources(), changes));
        Request after = new Request(
                list.sorted(), before.select(), before.place(), admitted().given());
        if (after.longestSeconds() > before.longestSeconds()
                && ReservedFit.check(
                                state, job.withRequest(after), run.placement().parts(), now)
                        .isPresent()) {
            throw ErrorCode.NO_ROOM.because("a reservation needs the job's resources before then");
        }
        return after;
    }

    private Request admitted() {
        Resources given = given();
        Queue queue = state.queueOf(job);
        return new Admission(state, job.spec().owner(), given, (in, request) -> job)
                .request(queue, defaultsTaken(given).orElse(queue.settings().resources(Queue.RESOURCES_DEFAULT)));
    }

    /** The changes, and as much of what was asked for before as goes with them. */
    private Resources given() {
        Request before = job.request();
        Resources kept = Walltimes.compatible(before.given(), changes);
        if (changes.has(BuiltIn.NODES)) {
            kept = kept.only(name -> !SHAPE.contains(name));
        } else if (changes.has(BuiltIn.SELECT) || changes.has(BuiltIn.PLACE)) {
            kept = state.catalog()
                    .filter(kept, def -> !def.isHostLevel())
                    .without(BuiltIn.NODES)
                    .orElse(before.resources().only(name -> name.equals(BuiltIn.SELECT) || name.equals(BuiltIn.PLACE)));
        }
        return changes.orElse(kept);
    }

    /** The job keeps the defaults that it got, though they came from a routing queue or have changed since. */
    private Resources defaultsTaken(Resources given) {
        Request before = job.request();
        Resources taken = before.resources()
                .except(before.given())
                .only(name -> !SHAPE.contains(name))
                .without(BuiltIn.NODECT);
        return given.only(SHAPE::contains).isEmpty()
                ? taken
                : taken.except(before.select().totals());
    }
}
