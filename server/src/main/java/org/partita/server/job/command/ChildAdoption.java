package org.partita.server.job.command;

import java.util.Optional;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.Settings;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.TreePosition;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Value;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Makes a new job the child of the job that it names as its parent, or else of the submitting job if that has the adopt
 * attribute.
 */
record ChildAdoption(Job parent, TreePosition treePosition) {
    static Optional<ChildAdoption> of(
            ClusterState state, AuthenticatedCaller caller, JobAttributeParser parser, ReferencedJobs referencedJobs) {
        Optional<Job> submitter = caller.enclosingJob(state);
        return parser.find(JobAttributes.PARENT)
                .map(named -> named.map(id -> referencedJobs.require(state, id)))
                .orElseGet(() -> submitter.filter(ChildAdoption::isAdopting))
                .map(parent ->
                        new ChildAdoption(requireValidParent(state, caller, parent), treePosition(parent, submitter)));
    }

    /** A child inherits some of its parent's options and, if the parent has started, the parent's holds. */
    Job asChild(Job job, long now) {
        Settings options = job.spec().options();
        for (Attribute<?> option : JobAttributes.TABLE.flagged(AttributeFlag.INHERITED)) {
            Value value = parent.spec().options().values().get(option.name());
            if (value != null && !value.equals(new BooleanValue(false)) && !options.has(option)) {
                options = options.with(option, value);
            }
        }
        return job.withSpec(job.spec().with(options))
                .withLineage(treePosition)
                .withHolds(parent.hasStarted() ? job.holds().plus(parent.holds()) : job.holds(), now);
    }

    /** Call this once the child is stored. */
    void updateParent(Transaction transaction) {
        Job present = transaction.state().job(parent.id()).orElseThrow();
        Job counted = present.withMembers(present.members().asParent(1));
        if (treePosition.run() == 0 || !SetJobWaiting.requeueIfOnBorrowedNodes(transaction, counted)) {
            transaction.put(counted, ChangeAction.ADVANCED, Actor.SERVER);
        }
    }

    private static boolean isAdopting(Job job) {
        return job.spec().options().isOn(JobAttributes.ADOPT);
    }

    private static Job requireValidParent(ClusterState state, AuthenticatedCaller caller, Job parent) {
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
        InputLimit.TREE_DEPTH.check(parent.depth() + 1L);
        InputLimit.CHILDREN.check(state.childIndex().childrenOf(parent.id()).size() + 1L);
        return parent;
    }

    private static TreePosition treePosition(Job parent, Optional<Job> submitter) {
        boolean fromInside = parent.hasStarted()
                && submitter.filter(job -> job.rootId() == parent.rootId()).isPresent();
        return new TreePosition(parent.id(), parent.rootId(), parent.depth() + 1, fromInside ? parent.runCount() : 0);
    }
}
