package org.partita.commands.partita;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.SentenceFormat;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.api.ResourceEstimate;

/** Prints the output of partita estimate. */
final class ResourceEstimatePrinter {
    private static final String NONE = "--";

    private ResourceEstimatePrinter() {}

    static void print(OutputPrinter out, ResourceEstimate estimate) {
        out.line("From " + SentenceFormat.count(estimate.succeeded() + estimate.killed(), "job") + " named like "
                + estimate.name() + ": " + estimate.succeeded() + " succeeded, " + estimate.killed()
                + " killed at a limit");
        out.line("");
        TextTable<ResourceEstimate.ResourceHistory> table = new TextTable<>(
                """
                Resource Last asked    Least   Median      90%     Most Killed
                -------- ---------- -------- -------- -------- -------- ------
                """,
                List.of(
                        TableColumn.left(8, ResourceEstimate.ResourceHistory::resource),
                        TableColumn.right(10, history -> Objects.requireNonNullElse(history.requested(), NONE)),
                        used(ResourceEstimate.Distribution::least),
                        used(ResourceEstimate.Distribution::median),
                        used(ResourceEstimate.Distribution::p90),
                        used(ResourceEstimate.Distribution::most),
                        TableColumn.right(6, history -> Integer.toString(history.killed()))));
        table.print(out, estimate.resources());
        out.line("");
        out.line(estimate.suggested().entrySet().stream()
                .map(each -> each.getKey() + "=" + each.getValue())
                .collect(Collectors.joining(",", "Suggested: -l ", "")));
    }

    private static TableColumn<ResourceEstimate.ResourceHistory> used(
            Function<ResourceEstimate.Distribution, String> part) {
        return TableColumn.right(
                8, history -> Optional.ofNullable(history.used()).map(part).orElse(NONE));
    }
}
