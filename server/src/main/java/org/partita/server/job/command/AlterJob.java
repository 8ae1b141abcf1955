package org.partita.server.job.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.BudgetFit;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Dependencies;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Changes a job's attributes and resources atomically, for qalter. */
public record AlterJob(
        @Nullable Map<String, String> attributes, @Nullable Map<String, String> resources, ReferencedJobs referenced)
        implements JobControl.CustomOperation {
    public AlterJob(@Nullable Map<String, String> attributes, @Nullable Map<String, String> resources) {
        this(attributes, resources, ReferencedJobs.NONE);
    }

    @Override
    public List<Long> referencedJobIds() {
        return ReferencedJobs.namedIn(attributes);
    }

    @Override
    public AlterJob with(ReferencedJobs referencedJobs) {
        return new AlterJob(attributes, resources, referencedJobs);
    }

    /** A change of holds also applies to subjobs and children, as with qhold and qrls. */
    @Override
    public Optional<JobControl.Operation> forSubjobsAndChildren() {
        return new JobAttributeParser(attributes, null, null)
                .find(JobAttributes.HOLDS)
                .map(AlterChildHolds::new);
    }

    private record AlterChildHolds(String holds) implements JobControl.CustomOperation {
        @Override
        public boolean acceptsSubjobIds() {
            return true;
        }

        @Override
        public void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
            new AlterJob(Map.of(JobAttributes.HOLDS.name(), holds), null).apply(transaction, caller, job);
        }
    }

    @Override
    public void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
        Job altered = dryRun(transaction, caller, job);
        JobAttributeParser parser = new JobAttributeParser(attributes, resources, null);
        if (parser.has(JobAttributes.DEPEND)) {
            Dependencies wanted = parser.unsets(JobAttributes.DEPEND)
                    ? Dependencies.NONE
                    : parser.find(JobAttributes.DEPEND).orElseThrow();
            DependencyBinder dependencyBinder = new DependencyBinder(transaction, caller, altered, wanted, referenced);
            transaction.heapQuota().requireRoom(dependencyBinder.changedJobs());
            transaction.put(dependencyBinder.job(), ChangeAction.CHANGED, caller.actor());
            dependencyBinder.complete();
        } else if (!altered.spec().equals(job.spec())
                || !altered.holds().equals(job.holds())
                || altered.runCount() != job.runCount()) {
            transaction.put(altered, ChangeAction.CHANGED, caller.actor());
        }
    }

    /** Makes every check and returns the job as it would be altered, without changing the state. */
    public Job dryRun(Transaction transaction, AuthenticatedCaller caller, Job job) {
        ClusterState state = transaction.state();
        Role role = caller.roleFor(job, transaction.roleOf(caller));
        JobAttributeParser parser = new JobAttributeParser(attributes, resources, null);
        parser.refuseAny(AttributeFlag.FIXED, ErrorCode.READ_ONLY_ATTRIBUTE::about);
        parser.requireCanSetAll(role);
        if (!caller.mayActAsOwnerOf(job, role)) {
            parser.refuseAny(AttributeFlag.ACTS_AS_OWNER, ErrorCode.READ_ONLY_ATTRIBUTE::about);
        }
        if (!job.isPending()) {
            parser.refuseAny(AttributeFlag.FIXED_WHILE_RUNNING, ErrorCode.JOB_RUNNING::about);
        }
        parser.refuseAny(
                job.isArray() ? AttributeFlag.NOT_FOR_ARRAYS : AttributeFlag.ONLY_FOR_ARRAYS,
                ErrorCode.INVALID_REQUEST::about);
        JobSpec spec = parser.applyTo(job.spec(), transaction.serverIdentity().host());
        Optional<String> groups = parser.find(JobAttributes.GROUP_LIST);
        if (groups.isPresent()) {
            spec = spec.with(JobGroupSelector.choose(groups.get(), spec.owner(), transaction.serverIdentity()));
            AclKind.requireAdmitted(
                    AclKind.GENERAL, state.queueOf(job).settings(), "queue " + job.queue(), spec.owner());
        }
        Resources changes =
                RequestedResourceParser.parse(parser.resources(), state.catalog(), caller.roleForResources(role));
        if (!changes.isEmpty()) {
            spec = spec.with(new ResourceAlteration(state, job, changes).alteredRequest(role, transaction.now()));
        }
        if (job.isArray()
                && job.spec().rerunnable()
                && !spec.rerunnable()
                && !state.childIndex().childrenOf(job.id()).isEmpty()) {
            throw ErrorCode.JOB_RUNNING
                    .about(JobAttributes.RERUNNABLE.name())
                    .because("its running subjobs would stay rerunnable; alter the array before it starts");
        }
        if (!spec.rerunnable()
                && job.activeRun()
                        .filter(run -> !run.placement().lenders().isEmpty())
                        .isPresent()) {
            throw ErrorCode.JOB_RUNNING
                    .about(JobAttributes.RERUNNABLE.name())
                    .because("a job on borrowed nodes has to be rerunnable");
        }
        // The shepherd skips the stage-out of an interrupted run, since it counts on a rerun.
        if (!spec.rerunnable()
                && job.activeRun().isPresent()
                && job.startedRerunnable()
                && spec.options().has(JobAttributes.STAGE_OUT)) {
            throw ErrorCode.JOB_RUNNING
                    .about(JobAttributes.RERUNNABLE.name())
                    .because("a job with stageout that started rerunnable has to stay so");
        }
        Job carried = job.activeRun().isEmpty() || changes.isEmpty()
                ? job
                : state.budgets().withCarryovers(job);
        Job altered = parser.applyRunCount(carried)
                .withSpec(spec)
                .withHolds(alteredHolds(parser, job.holds(), role), transaction.now());
        if (spec.rerunnable() != job.spec().rerunnable() && job.activeRun().isPresent()) {
            altered = altered.withRun(altered.activeRun().orElseThrow().withRerunnableAtStart(job.startedRerunnable()));
        }
        QueuedLimitDemand.ofGrowth(state, job, altered).requireRoom(state);
        transaction.heapQuota().requireRoom(altered);
        if (job.activeRun().isPresent()) {
            checkBudgets(state, carried, altered, job.activeRun().orElseThrow(), transaction.now());
        }
        // Failed starts are forgotten, because the change may have fixed their cause.
        return spec.equals(job.spec()) ? altered : altered.withFailedStarts(FailedStarts.NONE);
    }

    /**
     * The amount that an altered run claims from a budget must be available, and must cover what the run has cost so
     * far.
     */
    private static void checkBudgets(ClusterState state, Job before, Job after, Run run, long now) {
        BudgetLedger budgetLedger = state.budgets();
        ChargeBasis charge = run.placement().chargeBasis();
        for (BudgetAccount budgetAccount : budgetLedger.accountsOf(before).stream()
                .filter(each -> each.budget().blocksJobsWhenSpent())
                .toList()) {
            double claimed = budgetAccount.maxCost(state.catalog(), before.request(), charge);
            double wanted = budgetAccount.maxCost(state.catalog(), after.request(), charge);
            double spent = budgetAccount.cost(
                    state.catalog(), before.request().resources(), charge, (double) run.secondsRun(now));
            WaitMeter waits = run.waits();
            if (waits != null) {
                spent += budgetAccount.costOfWait(
                        state.catalog(), before.request().resources(), waits.charge(), (double)
                                waits.timedSecondsBy(now));
            }
            if (wanted < Math.min(claimed, spent)) {
                throw ErrorCode.OVER_BUDGET.because(
                        "the job has cost budget " + budgetAccount.budget().name() + " more than that already");
            }
            // An earlier budget period may already have paid for part of the new amount.
            double more = budgetLedger.claimedBy(budgetAccount, after) - budgetLedger.claimedBy(budgetAccount, before);
            BudgetFit.shortfall(
                            state, budgetAccount, after, charge, budgetLedger.balance(budgetAccount) + wanted - more)
                    .filter(reason -> more > 0)
                    .ifPresent(reason -> {
                        throw ErrorCode.OVER_BUDGET.because(reason.text());
                    });
        }
    }

    /** The given holds are added. The value n releases those holds that the caller may release. */
    private static Holds alteredHolds(JobAttributeParser parser, Holds before, Role role) {
        Holds given = parser.find(JobAttributes.HOLDS).map(Holds::parse).orElse(null);
        if (given == null) {
            return before;
        }
        JobControl.requireRole(role, given.requiredRole());
        return given.isEmpty() ? before.notReleasableBy(role) : before.plus(given);
    }
}
