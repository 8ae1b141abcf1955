package org.partita.commands.partita;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Lines;
import org.partita.commands.layout.Prose;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.api.CheckReport;
import org.partita.core.api.ConfigChange;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** partita check and partita changes. */
final class AuditCommands {
    static final Option LAST =
            Option.valued("--last", "count", "With changes: how many of the latest to print; unset, 100");

    private static final List<String> OPERANDS = List.of("kind", "name", "attribute");
    private static final DateTimeFormatter WHEN = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private AuditCommands() {}

    static Next check(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        CheckReport report =
                call.server().read(Request.get(Api.CHECK).withPatience(Duration.ofMinutes(5)), CheckReport.class);
        if (json) {
            JsonDocument.print(call.out(), report);
        } else {
            print(call.out(), report);
        }
        return report.hasErrors() ? Next.exit(1) : Next.DONE;
    }

    static Next changes(Call call, List<String> operands) {
        boolean json = JsonDocument.isAsked(call.arguments());
        if (operands.size() > OPERANDS.size()) {
            throw new UsageError();
        }
        Request request = Request.get(Api.CHANGES);
        for (int i = 0; i < operands.size(); i++) {
            request = request.with(OPERANDS.get(i), operands.get(i));
        }
        for (Option option : List.of(TokenCommands.USER, LAST)) {
            Optional<String> value = call.arguments().last(option);
            request = value.isPresent() ? request.with(option.name().substring(2), value.get()) : request;
        }
        ConfigChange.Page page = call.server().read(request, ConfigChange.Page.class);
        if (json) {
            JsonDocument.print(call.out(), page);
            return Next.DONE;
        }
        if (page.more()) {
            call.out().line("(earlier changes are left out; see --last)");
        }
        ZoneId zone = call.invocation().clock().getZone();
        page.changes()
                .forEach(change -> call.out()
                        .line(
                                Lines.visible(WHEN.format(Instant.ofEpochSecond(change.at())
                                                .atZone(zone)) + "  " + change.actor() + "  " + text(change))));
        return Next.DONE;
    }

    private static String text(ConfigChange change) {
        return change.kind() + " " + change.name() + ": "
                + (change.attribute() == null
                        ? change.action()
                        : change.attribute() + " = " + Objects.requireNonNullElse(change.newValue(), "(unset)")
                                + ", was " + Objects.requireNonNullElse(change.oldValue(), "(unset)"));
    }

    private static void print(Printer out, CheckReport report) {
        for (Alert alert : report.alerts()) {
            out.line("alert: " + Lines.visible(alert.summary()));
            alert.cases().forEach(each -> out.line(Lines.visible("    " + each.subject() + ": " + each.detail())));
            out.line("    remedy: " + alert.remedy());
        }
        for (CheckReport.Finding finding : report.findings()) {
            out.line(Lines.visible(finding.level().name().toLowerCase(Locale.ROOT) + ": " + finding.subject() + ": "
                    + finding.problem()));
            out.line(Lines.visible("    remedy: " + finding.remedy()));
        }
        if (report.omitted() > 0) {
            out.line("... and " + Prose.count(report.omitted(), "more finding"));
        }
        if (report.alerts().isEmpty()
                && report.findings().stream().allMatch(each -> each.level() == CheckReport.Level.ADVICE)) {
            out.line("Nothing is wrong.");
        }
    }
}
