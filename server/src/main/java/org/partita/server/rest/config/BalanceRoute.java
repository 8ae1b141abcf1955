package org.partita.server.rest.config;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.Balances;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Budget;
import org.partita.core.limit.Holder;
import org.partita.core.state.Budgets;
import org.partita.core.state.Purse;
import org.partita.server.machine.Caller;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.writer.Writer;

/** The route that says what is left of budgets. */
public record BalanceRoute(Writer writer) {
    public void addTo(Routes routes) {
        routes.add(
                Route.get(
                                "listBalances",
                                Api.BALANCES,
                                "Show the caller's budgets and those of the projects that they may see; to operators, everyone's")
                        .answers(Balances.class),
                this::list);
    }

    private Future<Void> list(Exchange exchange) {
        Budgets budgets = writer.view().budgets();
        Caller caller = exchange.caller();
        boolean seesAll = writer.role(caller).covers(Role.OPERATOR);
        Predicate<String> projects = Audience.visibility(writer, caller).projects();
        Stream<Holder> own = Stream.concat(
                Stream.of(new Holder(Holder.Type.USER, caller.user())),
                caller.groups().stream().map(group -> new Holder(Holder.Type.GROUP, group)));
        List<Holder> holders = Stream.concat(
                        own,
                        budgets.knownHolders()
                                .filter(holder -> seesAll
                                        || (holder.type() == Holder.Type.PROJECT && projects.test(holder.name()))))
                .distinct()
                .toList();
        Map<Purse.Key, Double> overruns = budgets.overruns(writer.now());
        return exchange.answer(new Balances(budgets.of(holders).stream()
                .map(purse -> balance(budgets, purse, overruns.getOrDefault(purse.key(), 0.0)))
                .toList()));
    }

    private static Balances.Balance balance(Budgets budgets, Purse purse, double overrun) {
        Budget budget = purse.budget();
        return new Balances.Balance(
                budget.name(),
                purse.holder().text(),
                budget.settings().get(Budget.FORMULA).text(),
                requireNonNull(budget.settings().value(Budget.WHEN_SPENT)).text(),
                budget.term().start(),
                budget.term().end(),
                budget.term().allowance(),
                budgets.used(purse),
                budgets.held(purse) + overrun,
                budgets.balance(purse) - overrun);
    }
}
