package org.partita.server.machine.job;

import java.util.Optional;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Lineage;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Makes a new job the child of the one that it names, or of the one that submits it if that adopts. */
record Adoption(Job parent, Lineage lineage) {
    static Optional<Adoption> of(ClusterState state, Caller caller, JobForm form, Relatives relatives) {
        Optional<Job> submitter = caller.jobIn(state);
        return form.find(JobAttributes.PARENT)
                .map(named -> named.map(id -> relatives.require(state, id)))
                .orElseGet(() -> submitter.filter(Adoption::adopts))
                .map(parent -> new Adoption(checked(state, caller, parent), lineage(parent, submitter)));
    }

    /** A child takes its parent's adopt, and the holds that were put on a tree under way. */
    Job child(Job job, long now) {
        Settings options = job.spec().options();
        Job heir = adopts(parent) && !options.has(JobAttributes.ADOPT)
                ? job.withSpec(job.spec().with(options.with(JobAttributes.ADOPT, new Flag(true))))
                : job;
        return heir.withLineage(lineage)
                .withHolds(parent.hasStarted() ? job.holds().plus(parent.holds()) : job.holds(), now);
    }

    /** Call this once the child is stored. */
    void complete(Step step) {
        Job present = step.state().job(parent.id()).orElseThrow();
        Job counted = present.withMembers(present.members().asParental(1));
        if (lineage.run() == 0 || !Yield.leaveBorrowedNodes(step, counted)) {
            step.put(counted, Action.ADVANCED, Entry.SERVER);
        }
    }

    private static boolean adopts(Job job) {
        return job.spec().options().find(JobAttributes.ADOPT).orElse(false);
    }

    private static Job checked(ClusterState state, Caller caller, Job parent) {
        String id = JobIds.format(parent, state.server().name());
        if (!parent.spec().owner().user().equals(caller.user())) {
            throw ErrorCode.UNAUTHORIZED.because("only the owner of job " + id + " may add children to it");
        }
        if (parent.isArray()) {
            throw ErrorCode.INVALID_REQUEST.because("an array has no children; name one of its running subjobs");
        }
        if (parent.outcome().isPresent()) {
            throw ErrorCode.JOB_FINISHED.about(id);
        }
        if (parent.isDeleted() || state.job(parent.id()).isEmpty()) {
            throw ErrorCode.BAD_STATE.because(
                    "job " + id + (parent.isDeleted() ? " is being deleted" : " has yet to start"));
        }
        Limit.TREE_DEPTH.check(parent.depth() + 1L);
        Limit.CHILDREN.check(state.kin().membersOf(parent.id()).size() + 1L);
        return parent;
    }

    private static Lineage lineage(Job parent, Optional<Job> submitter) {
        boolean fromInside = parent.hasStarted()
                && submitter.filter(job -> job.root() == parent.root()).isPresent();
        return new Lineage(parent.id(), parent.root(), parent.depth() + 1, fromInside ? parent.runCount() : 0);
    }
}
