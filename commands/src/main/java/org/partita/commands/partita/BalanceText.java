package org.partita.commands.partita;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Table;
import org.partita.core.api.Api;
import org.partita.core.api.Balances;

/** partita budget. */
final class BalanceText {
    private static final String HEADER = """
            Budget       For           Allowance       Used       Held       Left Renews     When spent Formula
            ------------ ------------ ---------- ---------- ---------- ---------- ---------- ---------- -------
            """;

    private BalanceText() {}

    static Next print(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        Balances answer = call.server().read(Request.get(Api.BALANCES), Balances.class);
        if (json) {
            JsonDocument.print(call.out(), answer);
        } else if (answer.balances().isEmpty()) {
            call.out().line("No budget applies to you.");
        } else {
            Table<Balances.Balance> table = table(call.invocation().clock().getZone());
            answer.balances().forEach(table::add);
            table.print(call.out());
        }
        return Next.DONE;
    }

    private static Table<Balances.Balance> table(ZoneId zone) {
        return new Table<>(
                HEADER,
                List.of(
                        Column.left(12, Balances.Balance::budget),
                        Column.left(12, Balances.Balance::holder),
                        amount(Balances.Balance::allowance),
                        amount(Balances.Balance::used),
                        amount(Balances.Balance::held),
                        amount(Balances.Balance::left),
                        Column.left(
                                10,
                                balance -> LocalDate.ofInstant(Instant.ofEpochSecond(balance.periodEnd()), zone)
                                        .toString()),
                        Column.left(10, Balances.Balance::whenSpent),
                        Column.left(7, Balances.Balance::formula)));
    }

    private static Column<Balances.Balance> amount(ToDoubleFunction<Balances.Balance> value) {
        return Column.right(10, balance -> String.format(Locale.ROOT, "%.1f", value.applyAsDouble(balance)));
    }
}
