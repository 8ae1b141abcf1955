package org.partita.commands.partita;

import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.SentenceFormat;
import org.partita.commands.layout.TerminalText;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigChange;
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** Implements partita check and partita changes. */
final class AuditCommands {
    static final Option LAST =
            Option.withValue("--last", "count", "With changes: how many of the latest to print; unset, 100");

    private static final List<String> OPERANDS = List.of("kind", "name", "attribute");
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private AuditCommands() {}

    static NextStep check(CommandContext context) {
        ConfigCheckReport report = JsonOutput.fetchAndPrint(
                context,
                ApiRequest.get(Api.CHECK).withTimeout(Duration.ofMinutes(5)),
                ConfigCheckReport.class,
                checked -> print(context.out(), checked));
        return report.hasErrors() ? NextStep.exit(1) : NextStep.DONE;
    }

    static NextStep changes(CommandContext context, List<String> operands) {
        if (operands.size() > OPERANDS.size()) {
            throw new UsageError();
        }
        ApiRequest request = ApiRequest.get(Api.CHANGES);
        for (int i = 0; i < operands.size(); i++) {
            request = request.withQuery(OPERANDS.get(i), operands.get(i));
        }
        for (Option option : List.of(TokenCommands.USER, LAST)) {
            Optional<String> value = context.arguments().last(option);
            request = value.isPresent() ? request.withQuery(option.name().substring(2), value.get()) : request;
        }
        JsonOutput.fetchAndPrint(context, request, ConfigChange.Page.class, page -> {
            if (page.more()) {
                context.out().line("(earlier changes are left out; see --last)");
            }
            for (ConfigChange change : page.changes()) {
                String time =
                        TIME_FORMAT.format(Instant.ofEpochSecond(change.at()).atZone(context.zone()));
                context.out().line(TerminalText.escapeControls(time + "  " + change.actor() + "  " + text(change)));
            }
        });
        return NextStep.DONE;
    }

    private static String text(ConfigChange change) {
        return change.kind() + " " + change.name() + ": "
                + (change.attribute() == null
                        ? change.action()
                        : change.attribute() + " = " + Objects.requireNonNullElse(change.newValue(), "(unset)")
                                + ", was " + Objects.requireNonNullElse(change.oldValue(), "(unset)"));
    }

    private static void print(OutputPrinter out, ConfigCheckReport report) {
        for (Alert alert : report.alerts()) {
            out.line("alert: " + TerminalText.escapeControls(alert.summary()));
            alert.cases()
                    .forEach(each ->
                            out.line(TerminalText.escapeControls("    " + each.subject() + ": " + each.detail())));
            out.line("    remedy: " + alert.remedy());
        }
        for (ConfigCheckReport.Finding finding : report.findings()) {
            out.line(TerminalText.escapeControls(finding.level().name().toLowerCase(Locale.ROOT) + ": "
                    + finding.subject() + ": " + finding.problem()));
            out.line(TerminalText.escapeControls("    remedy: " + finding.remedy()));
        }
        if (report.omitted() > 0) {
            out.line("... and " + SentenceFormat.count(report.omitted(), "more finding"));
        }
        if (report.alerts().isEmpty()
                && report.findings().stream().allMatch(each -> each.level() == ConfigCheckReport.Level.ADVICE)) {
            out.line("Nothing is wrong.");
        }
    }
}
