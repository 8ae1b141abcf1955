package org.partita.server.accounting;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.BudgetBalances;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Budget;
import org.partita.core.limit.LimitEntity;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;

/** The route that shows the remaining balances of budgets. */
public record BudgetBalanceRoute(ReadView readView) {
    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get(
                                "listBalances",
                                Api.BALANCES,
                                "Show the caller's budgets and those of the projects that they may see; to operators, everyone's")
                        .returns(BudgetBalances.class),
                this::list);
    }

    private Future<Void> list(RestExchange exchange) {
        BudgetLedger budgetLedger = readView.view().budgets();
        AuthenticatedCaller caller = exchange.caller();
        boolean seesAll = readView.roleOf(caller).isAtLeast(Role.OPERATOR);
        Predicate<String> projects = JobViewer.visibility(readView, caller).visibleProjects();
        Stream<LimitEntity> own = Stream.concat(
                Stream.of(new LimitEntity(LimitEntity.Type.USER, caller.user())),
                caller.groups().stream().map(group -> new LimitEntity(LimitEntity.Type.GROUP, group)));
        List<LimitEntity> holders = Stream.concat(
                        own,
                        budgetLedger
                                .knownEntities()
                                .filter(limitEntity -> seesAll
                                        || (limitEntity.type() == LimitEntity.Type.PROJECT
                                                && projects.test(limitEntity.name()))))
                .distinct()
                .toList();
        Map<BudgetAccount.Key, Double> overruns = budgetLedger.overruns(readView.now());
        return exchange.respond(new BudgetBalances(budgetLedger.accountsOf(holders).stream()
                .map(budgetAccount ->
                        balance(budgetLedger, budgetAccount, overruns.getOrDefault(budgetAccount.key(), 0.0)))
                .toList()));
    }

    private static BudgetBalances.Balance balance(
            BudgetLedger budgetLedger, BudgetAccount budgetAccount, double overrun) {
        Budget budget = budgetAccount.budget();
        return new BudgetBalances.Balance(
                budget.name(),
                budgetAccount.limitEntity().text(),
                budget.settings().get(Budget.FORMULA).text(),
                requireNonNull(budget.settings().value(Budget.WHEN_SPENT)).text(),
                budget.term().start(),
                budget.term().end(),
                budget.term().allowance(),
                budgetLedger.used(budgetAccount),
                budgetLedger.claimed(budgetAccount) + overrun,
                budgetLedger.balance(budgetAccount) - overrun);
    }
}
