package org.partita.commands.partita;

import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.report.ReportCell;
import org.partita.core.report.ReportColumn;
import org.partita.core.report.ReportTable;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Size;

/** Implements partita report. The server lists the kinds of report, and the options that each takes. */
final class ReportCommand {
    /** Each option sets the query parameter of the same name. */
    static final List<Option> PARAMETERS = List.of(
            Option.withValue(
                    "--by", "key", "With report: what to add up by, such as user, group, project, queue or partition"),
            Option.withValue("--per", "period", "With report: give each day, week or month rows of its own"),
            Option.withValue(
                    "--from", "date", "With report: the first day, as 2026-03-01; or a month, a year or a time"),
            Option.withValue("--to", "date", "With report: the last one"),
            Option.withValue("--at", "time", "With report nodes: an instant in the past"),
            Option.withValue("--node", "name", "With report nodes: only this one"),
            Option.withValue("--resource", "name", "With report: the resource to count, instead of ncpus"));

    private static final Pattern PERIOD = Pattern.compile("(?i)\\s*(day|week|month)\\s*");

    private ReportCommand() {}

    static NextStep run(CommandContext context, List<String> words) {
        List<ReportTable.KindInfo> kinds = context.server()
                .read(ApiRequest.get(Api.REPORTS), ReportTable.Catalog.class)
                .reports();
        if (words.isEmpty() && context.arguments().options().isEmpty()) {
            kinds.forEach(kind -> context.out().line("%-10s %s".formatted(kind.kind(), kind.summary())));
            return NextStep.DONE;
        }
        ReportTable.KindInfo kind = kinds.stream()
                .filter(each -> each.kind().equalsIgnoreCase(String.join(" ", words)))
                .findFirst()
                .orElseThrow(() -> new UsageError(kinds.stream()
                        .map(ReportTable.KindInfo::kind)
                        .collect(Collectors.joining(", ", "report takes one of ", ""))));
        ApiRequest request = request(context.arguments(), ApiRequest.memberPath(Api.REPORTS, kind.kind()), kind);
        switch (context.arguments().last(JsonOutput.OPTION).orElse("text").toLowerCase(Locale.ROOT)) {
            case "text" -> print(context.out(), context.server().read(request, ReportTable.class));
            case "json" -> JsonOutput.print(context.out(), context.server().read(request, ReportTable.class));
            case "csv" -> context.out().copy(context.server().stream(request.withQuery("format", "csv")));
            case "swf" -> printSwfTrace(context, kind);
            default -> throw new UsageError("-F takes csv or json, or swf for the report jobs");
        }
        return NextStep.DONE;
    }

    private static void printSwfTrace(CommandContext context, ReportTable.KindInfo kind) {
        if (!kind.kind().equals("jobs")) {
            throw new UsageError("-F swf is for the report jobs");
        }
        context.out().copy(context.server().stream(request(context.arguments(), Api.SWF_TRACE, kind)));
    }

    private static ApiRequest request(Arguments arguments, String path, ReportTable.KindInfo kind) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (Arguments.OptionValue given : arguments.options()) {
            Option option = given.option();
            if (option.equals(JsonOutput.OPTION)) {
                continue;
            }
            String name = option.equals(SchedOption.OPTION)
                    ? "scheduler"
                    : option.name().substring(2);
            if (!kind.parameters().containsKey(name)) {
                throw new UsageError(option.name() + " is not an option of the report " + kind.kind());
            }
            String value = arguments.last(option).orElseThrow();
            for (String item : name.equals("by") ? value.split(",", -1) : new String[] {value}) {
                String parameter = name.equals("by") && PERIOD.matcher(item).matches() ? "per" : name;
                if (!parameters.computeIfAbsent(parameter, absent -> item).equals(item)) {
                    throw new UsageError("a report takes one key and one period");
                }
            }
        }
        ApiRequest request = ApiRequest.get(path).withTimeout(Duration.ofMinutes(2));
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            request = request.withQuery(parameter.getKey(), parameter.getValue());
        }
        return request;
    }

    private static void print(OutputPrinter out, ReportTable report) {
        DateTimeFormatter time =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.of(report.zone()));
        out.line((report.from() == report.to() ? "%s at %s (%4$s)" : "%s from %s to %s (%s)")
                .formatted(
                        report.kind(),
                        time.format(Instant.ofEpochSecond(report.from())),
                        time.format(Instant.ofEpochSecond(report.to())),
                        report.zone()));
        String header = report.columns().stream().map(ReportColumn::name).collect(Collectors.joining(" "));
        TextTable<Map<String, ReportCell>> table = new TextTable<>(
                header + "\n" + header.replaceAll("\\S", "-"),
                report.columns().stream().map(ReportCommand::column).toList());
        table.print(out, report.rows());
        if (table.isEmpty()) {
            out.line("Nothing was recorded in that time.");
        }
    }

    private static TableColumn<Map<String, ReportCell>> column(ReportColumn column) {
        return new TableColumn<>(
                column.name().length(),
                column.unit().isNumber(),
                false,
                row -> text(column.unit(), row.get(column.name())));
    }

    private static String text(ReportColumn.Unit unit, @Nullable ReportCell cell) {
        if (!(cell instanceof ReportCell.Numeric numeric)) {
            return cell == null ? "--" : cell.text();
        }
        return switch (unit) {
            case HOURS, NUMBER ->
                numeric.number().setScale(2, RoundingMode.HALF_UP).toPlainString();
            case PERCENT -> numeric.number().setScale(1, RoundingMode.HALF_UP) + "%";
            case SECONDS -> new DurationValue(numeric.number().longValue()).text();
            case BYTES -> Size.kilobytesOf(numeric.number().longValue()).text();
            default -> numeric.text();
        };
    }
}
