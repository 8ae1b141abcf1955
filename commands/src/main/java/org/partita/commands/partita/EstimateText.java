package org.partita.commands.partita;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Prose;
import org.partita.commands.layout.Table;
import org.partita.core.api.Estimate;

/** What partita estimate prints. */
final class EstimateText {
    private static final String NONE = "--";

    private EstimateText() {}

    static void print(Printer out, Estimate estimate) {
        out.line("From " + Prose.count(estimate.succeeded() + estimate.killed(), "job") + " named like "
                + estimate.name() + ": " + estimate.succeeded() + " succeeded, " + estimate.killed()
                + " killed at a limit");
        out.line("");
        Table<Estimate.Use> table = new Table<>(
                """
                Resource Last asked    Least   Median      90%     Most Killed
                -------- ---------- -------- -------- -------- -------- ------
                """,
                List.of(
                        Column.left(8, Estimate.Use::resource),
                        Column.right(10, use -> Objects.requireNonNullElse(use.requested(), NONE)),
                        used(Estimate.Spread::least),
                        used(Estimate.Spread::median),
                        used(Estimate.Spread::p90),
                        used(Estimate.Spread::most),
                        Column.right(6, use -> Integer.toString(use.killed()))));
        estimate.resources().forEach(table::add);
        table.print(out);
        out.line("");
        out.line(estimate.suggested().entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue())
                .collect(Collectors.joining(",", "Suggested: -l ", "")));
    }

    private static Column<Estimate.Use> used(Function<Estimate.Spread, String> part) {
        return Column.right(8, use -> Optional.ofNullable(use.used()).map(part).orElse(NONE));
    }
}
