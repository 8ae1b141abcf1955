package org.partita.server.machine.config;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.access.Acl;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.limit.Holder;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Begins each budget's new period when it is due. Once a minute, percentages follow the machine. A budget that covers the jobs with no project follows the named ones. */
public record RenewBudgets() implements Command<Boolean> {
    private static final int SECONDS_BETWEEN_RECOUNTS = 60;

    @Override
    public Boolean decide(Step step) {
        step.state().all(Kind.BUDGET).stream()
                .map(Budget.class::cast)
                // A new period would overwrite a row that may yet be mended, and clear what was spent.
                .filter(budget -> !UnreadableMark.isMarked(budget))
                .filter(budget -> step.now() >= budget.term().end()
                        || !Objects.equals(budget.term().projects(), namedProjects(step.state(), budget))
                        || (budget.settings().has(Budget.PERCENT) && step.now() % SECONDS_BETWEEN_RECOUNTS == 0))
                .toList()
                .forEach(budget -> renew(step, budget));
        return false;
    }

    static void renew(Step step, Budget budget) {
        // A clock that is set back must not bring back a period whose charges are gone.
        ZonedDateTime now = Instant.ofEpochSecond(
                        Math.max(step.now(), budget.term().start()))
                .atZone(step.site().zone());
        Budget.Period period = budget.settings().get(Budget.PERIOD);
        long start = period.startBefore(now).toEpochSecond();
        long end = period.endAfter(now).toEpochSecond();
        double allowance = budget.settings()
                .find(Budget.PERCENT)
                .map(percent -> percent / 100 * wholeMachine(step.state(), budget, end - start))
                .orElse(budget.settings().find(Budget.AMOUNT).orElse(0.0));
        SortedSet<String> projects = namedProjects(step.state(), budget);
        boolean recounting = budget.term().recounting()
                || (!Objects.equals(projects, budget.term().projects()) && BudgetRules.hasHistory(step, budget));
        Budget.Term term = new Budget.Term(start, end, allowance, recounting, projects);
        if (start != budget.term().start()) {
            BudgetRules.clear(step, budget);
        }
        if (!term.equals(budget.term())) {
            step.put(budget.with(term), Action.RENEWED, Entry.SERVER);
        }
        if (start != budget.term().start()) {
            carryOver(step);
        }
    }

    /** Runs that have waited, or have no walltime, cost more without anyone's doing. Others get their note when they are changed. */
    static void carryOver(Step step) {
        for (Job job : List.copyOf(step.state().activeJobs())) {
            if (job.activeRun().orElseThrow().waits() != null
                    || job.request().walltimeSeconds().isEmpty()) {
                Job carried = step.state().budgets().carriedOver(job);
                if (!carried.equals(job)) {
                    step.put(carried, Action.ADVANCED, Entry.SERVER);
                }
            }
        }
    }

    /** The projects that an admin has named in a budget or in acl_projects. A scheduler does not see all nodes, so it cannot tell. */
    private static @Nullable SortedSet<String> namedProjects(ClusterState state, Budget budget) {
        if (!budget.coversNoProject()) {
            return null;
        }
        Stream<String> ofBudgets = state.all(Kind.BUDGET).stream()
                .map(Configured::settings)
                .flatMap(settings ->
                        Stream.concat(settings.find(Budget.PROJECT).stream(), settings.list(Budget.PROJECTS).stream()));
        Stream<String> admitted = state.projectAclEntries().flatMap(Acl::admittedName);
        return Stream.concat(ofBudgets, admitted)
                .filter(name -> !name.equalsIgnoreCase(Holder.GENERIC))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static double wholeMachine(ClusterState state, Budget budget, long seconds) {
        return state.nodes()
                .mapToDouble(node -> budget.price(
                        state.catalog(),
                        node.available().with(BuiltIn.NODECT, new Count(1)),
                        ChargeBasis.asAsked(node.chargeRate()),
                        (double) seconds))
                .sum();
    }
}
