package org.partita.server.config.command;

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
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitEntity;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.core.value.IntegerValue;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Starts each budget's new period when it is due. Once a minute, it recomputes percentage budgets from the cluster's
 * current size. It also updates the list of named projects in each budget that covers jobs with no project.
 */
public record RenewBudgets() implements StateCommand<Boolean> {
    private static final int PERCENT_REFRESH_SECONDS = 60;

    @Override
    public Boolean decide(Transaction transaction) {
        transaction.state().all(ObjectKind.BUDGET).stream()
                .map(Budget.class::cast)
                // An unreadable budget is skipped: a new period would overwrite a row that may yet be repaired, and
                // clear its spending.
                .filter(budget -> !UnreadableMark.isMarked(budget))
                .filter(budget -> transaction.now() >= budget.term().end()
                        || !Objects.equals(budget.term().projects(), namedProjects(transaction.state(), budget))
                        || (budget.settings().has(Budget.PERCENT) && transaction.now() % PERCENT_REFRESH_SECONDS == 0))
                .toList()
                .forEach(budget -> renew(transaction, budget));
        return false;
    }

    static void renew(Transaction transaction, Budget budget) {
        // A clock that is set back must not reopen a period whose charges have been cleared.
        ZonedDateTime now = Instant.ofEpochSecond(
                        Math.max(transaction.now(), budget.term().start()))
                .atZone(transaction.serverIdentity().zone());
        Budget.Period period = budget.settings().get(Budget.PERIOD);
        long start = period.startBefore(now).toEpochSecond();
        long end = period.endAfter(now).toEpochSecond();
        double allowance = budget.settings()
                .find(Budget.PERCENT)
                .map(percent -> percent / 100 * priceOfWholeCluster(transaction.state(), budget, end - start))
                .orElse(budget.settings().find(Budget.AMOUNT).orElse(0.0));
        SortedSet<String> projects = namedProjects(transaction.state(), budget);
        boolean recounting = budget.term().recounting()
                || (!Objects.equals(projects, budget.term().projects())
                        && BudgetConfigRules.hasHistory(transaction, budget));
        Budget.CurrentPeriod term = new Budget.CurrentPeriod(start, end, allowance, recounting, projects);
        if (start != budget.term().start()) {
            BudgetConfigRules.clearSpending(transaction, budget);
        }
        if (!term.equals(budget.term())) {
            transaction.put(budget.with(term), ChangeAction.RENEWED, Actor.SERVER);
        }
        if (start != budget.term().start()) {
            carryOverActiveRuns(transaction);
        }
    }

    /**
     * Records the carryover from earlier periods for runs that have waited or have no walltime, because their cost
     * grows without any change to the job. Other runs get theirs when they are next changed.
     */
    static void carryOverActiveRuns(Transaction transaction) {
        for (Job job : List.copyOf(transaction.state().activeJobs())) {
            if (job.activeRun().orElseThrow().waits() != null
                    || job.request().walltimeSeconds().isEmpty()) {
                Job carried = transaction.state().budgets().withCarryovers(job);
                if (!carried.equals(job)) {
                    transaction.put(carried, ChangeAction.ADVANCED, Actor.SERVER);
                }
            }
        }
    }

    /**
     * Returns the projects that an admin has named in a budget or in acl_projects. The server works this out because a
     * scheduler does not see all nodes.
     */
    private static @Nullable SortedSet<String> namedProjects(ClusterState state, Budget budget) {
        if (!budget.coversNoProject()) {
            return null;
        }
        Stream<String> ofBudgets = state.all(ObjectKind.BUDGET).stream()
                .map(ConfigObject::settings)
                .flatMap(settings ->
                        Stream.concat(settings.find(Budget.PROJECT).stream(), settings.list(Budget.PROJECTS).stream()));
        Stream<String> admitted = state.projectAclEntries().flatMap(Acl::admittedName);
        return Stream.concat(ofBudgets, admitted)
                .filter(name -> !name.equalsIgnoreCase(LimitEntity.GENERIC))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static double priceOfWholeCluster(ClusterState state, Budget budget, long seconds) {
        return state.nodes()
                .mapToDouble(node -> budget.price(
                        state.catalog(),
                        node.available().with(BuiltInResources.NODECT, new IntegerValue(1)),
                        ChargeBasis.asRequested(node.chargeRate()),
                        (double) seconds))
                .sum();
    }
}
