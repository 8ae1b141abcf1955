package org.partita.commands.partita;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.api.Api;
import org.partita.core.api.BudgetBalances;

/** Implements partita budget. */
final class BudgetBalancePrinter {
    private static final String HEADER = """
            Budget       For           Allowance       Used       Held       Left Renews     When spent Formula
            ------------ ------------ ---------- ---------- ---------- ---------- ---------- ---------- -------
            """;

    private BudgetBalancePrinter() {}

    static NextStep print(CommandContext context) {
        JsonOutput.fetchAndPrint(context, ApiRequest.get(Api.BALANCES), BudgetBalances.class, answer -> {
            if (answer.balances().isEmpty()) {
                context.out().line("No budget applies to you.");
            }
            table(context.zone()).print(context.out(), answer.balances());
        });
        return NextStep.DONE;
    }

    private static TextTable<BudgetBalances.Balance> table(ZoneId zone) {
        return new TextTable<>(
                HEADER,
                List.of(
                        TableColumn.left(12, BudgetBalances.Balance::budget),
                        TableColumn.left(12, BudgetBalances.Balance::holder),
                        amount(BudgetBalances.Balance::allowance),
                        amount(BudgetBalances.Balance::used),
                        amount(BudgetBalances.Balance::held),
                        amount(BudgetBalances.Balance::left),
                        TableColumn.left(
                                10,
                                balance -> LocalDate.ofInstant(Instant.ofEpochSecond(balance.periodEnd()), zone)
                                        .toString()),
                        TableColumn.left(10, BudgetBalances.Balance::whenSpent),
                        TableColumn.left(7, BudgetBalances.Balance::formula)));
    }

    private static TableColumn<BudgetBalances.Balance> amount(ToDoubleFunction<BudgetBalances.Balance> value) {
        return TableColumn.right(10, balance -> String.format(Locale.ROOT, "%.1f", value.applyAsDouble(balance)));
    }
}
