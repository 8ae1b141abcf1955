package org.partita.server.machine.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Attribute;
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
import org.partita.core.state.Budgets;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;
import org.partita.core.value.Resources;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** Changes a job's attributes and resources, all or nothing. */
public record Alter(
        @Nullable Map<String, String> attributes, @Nullable Map<String, String> resources, Relatives found)
        implements JobControl.OnJob {
    /** A run is counted, charged and staged by these. */
    private static final List<Attribute<?>> FIXED_WHILE_RUNNING = List.of(
            JobAttributes.ACCOUNT,
            JobAttributes.PROJECT,
            JobAttributes.GROUP_LIST,
            JobAttributes.STAGE_IN,
            JobAttributes.STAGE_OUT,
            JobAttributes.SANDBOX,
            JobAttributes.REMOVE_FILES,
            JobAttributes.RUN_COUNT);
    /** Whoever sets these can run programs, or read and write files, as the job's owner. */
    private static final List<Attribute<?>> ACT_AS_OWNER = List.of(
            JobAttributes.SHELL,
            JobAttributes.OUTPUT_PATH,
            JobAttributes.ERROR_PATH,
            JobAttributes.STAGE_IN,
            JobAttributes.STAGE_OUT,
            JobAttributes.UMASK,
            JobAttributes.GROUP_LIST);

    public Alter(@Nullable Map<String, String> attributes, @Nullable Map<String, String> resources) {
        this(attributes, resources, Relatives.NONE);
    }

    @Override
    public List<Long> relatives() {
        return Relatives.namedIn(attributes);
    }

    @Override
    public Alter with(Relatives relatives) {
        return new Alter(attributes, resources, relatives);
    }

    /** A change of holds reaches the members, as qhold and qrls do. */
    @Override
    public Optional<JobControl.Operation> forMembers() {
        return new JobForm(attributes, null, null).find(JobAttributes.HOLDS).map(OfMember::new);
    }

    private record OfMember(String holds) implements JobControl.OnJob {
        @Override
        public boolean takesSubjobs() {
            return true;
        }

        @Override
        public void apply(Step step, Caller caller, Job job) {
            new Alter(Map.of(JobAttributes.HOLDS.name(), holds), null).apply(step, caller, job);
        }
    }

    @Override
    public void apply(Step step, Caller caller, Job job) {
        Job altered = rehearse(step, caller, job);
        JobForm form = new JobForm(attributes, resources, null);
        if (form.has(JobAttributes.DEPEND)) {
            Dependencies wanted = form.unsets(JobAttributes.DEPEND)
                    ? Dependencies.NONE
                    : form.find(JobAttributes.DEPEND).orElseThrow();
            Linking linking = new Linking(step, caller, altered, wanted, found);
            step.heap().requireRoom(linking.jobs());
            step.put(linking.job(), Action.CHANGED, caller.text());
            linking.complete();
        } else if (!altered.spec().equals(job.spec())
                || !altered.holds().equals(job.holds())
                || altered.runCount() != job.runCount()) {
            step.put(altered, Action.CHANGED, caller.text());
        }
    }

    /** The job as it would be. This makes every check, and changes nothing. */
    public Job rehearse(Step step, Caller caller, Job job) {
        ClusterState state = step.state();
        Role role = caller.roleFor(job, step.role(caller));
        JobForm form = new JobForm(attributes, resources, null);
        refuseAny(
                form,
                List.of(
                        JobAttributes.QUEUE,
                        JobAttributes.SUBMIT_ARGUMENTS,
                        JobAttributes.INTERACTIVE,
                        JobAttributes.ARRAY_INDICES,
                        JobAttributes.PARENT),
                ErrorCode.READ_ONLY_ATTRIBUTE);
        form.requireRights(role);
        if (!caller.mayActAsOwnerOf(job, role)) {
            refuseAny(form, ACT_AS_OWNER, ErrorCode.READ_ONLY_ATTRIBUTE);
        }
        if (!job.isPending()) {
            refuseAny(form, FIXED_WHILE_RUNNING, ErrorCode.JOB_RUNNING);
        }
        if (!job.isArray()) {
            refuseAny(form, List.of(JobAttributes.MAX_RUN_SUBJOBS), ErrorCode.INVALID_REQUEST);
        } else {
            refuseAny(form, List.of(JobAttributes.RESERVES), ErrorCode.INVALID_REQUEST);
        }
        JobSpec spec = form.over(job.spec(), step.site().host());
        Optional<String> groups = form.find(JobAttributes.GROUP_LIST);
        if (groups.isPresent()) {
            spec = spec.with(GroupList.choose(groups.get(), spec.owner(), step.site()));
            Gate.require(Gate.GENERAL, state.queueOf(job).settings(), "queue " + job.queue(), spec.owner());
        }
        Resources changes = AskedResources.parse(form.resources(), state.catalog(), caller.roleForResources(role));
        if (!changes.isEmpty()) {
            spec = spec.with(new Resizing(state, job, changes).request(role, step.now()));
        }
        if (job.isArray()
                && job.spec().rerunnable()
                && !spec.rerunnable()
                && !state.kin().membersOf(job.id()).isEmpty()) {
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
        Job carried = job.activeRun().isEmpty() || changes.isEmpty()
                ? job
                : state.budgets().carriedOver(job);
        Job altered = form.counted(carried).withSpec(spec).withHolds(holds(form, job.holds(), role), step.now());
        Opening.beyond(state, job, altered).require(state);
        step.heap().requireRoom(altered);
        job.activeRun().ifPresent(run -> checkBudgets(state, carried, altered, run, step.now()));
        // The change may have mended what kept it from starting.
        return spec.equals(job.spec()) ? altered : altered.withFailedStarts(FailedStarts.NONE);
    }

    private static void refuseAny(JobForm form, List<Attribute<?>> attributes, ErrorCode code) {
        for (Attribute<?> attribute : attributes) {
            if (form.has(attribute)) {
                throw code.about(attribute.name());
            }
        }
    }

    /** What is held for a run must be there, and must cover what it has cost so far. */
    private static void checkBudgets(ClusterState state, Job before, Job after, Run run, long now) {
        Budgets budgets = state.budgets();
        ChargeBasis charge = run.placement().chargedFor();
        for (Purse purse : budgets.of(before).stream()
                .filter(each -> each.budget().stopsJobs())
                .toList()) {
            double held = purse.ceiling(state.catalog(), before.request(), charge);
            double wanted = purse.ceiling(state.catalog(), after.request(), charge);
            double spent =
                    purse.cost(state.catalog(), before.request().resources(), charge, (double) run.secondsRun(now));
            WaitMeter waits = run.waits();
            if (waits != null) {
                spent += purse.costOfWait(
                        state.catalog(), before.request().resources(), waits.charge(), (double) waits.timedBy(now));
            }
            if (wanted < Math.min(held, spent)) {
                throw ErrorCode.OVER_BUDGET.because(
                        "the job has cost budget " + purse.budget().name() + " more than that already");
            }
            // An earlier period may have paid for a part of what is wanted.
            double more = budgets.heldBy(purse, after) - budgets.heldBy(purse, before);
            BudgetFit.lack(state, purse, after, charge, budgets.balance(purse) + wanted - more)
                    .filter(reason -> more > 0)
                    .ifPresent(reason -> {
                        throw ErrorCode.OVER_BUDGET.because(reason.text());
                    });
        }
    }

    /** Holds are added, and n releases those that the caller may release. */
    private static Holds holds(JobForm form, Holds before, Role role) {
        Holds given = form.find(JobAttributes.HOLDS).map(Holds::parse).orElse(null);
        if (given == null) {
            return before;
        }
        JobControl.require(role, given.neededRole());
        return given.isEmpty() ? before.beyond(role) : before.plus(given);
    }
}
