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
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Table;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.report.Cell;
import org.partita.core.report.Heading;
import org.partita.core.report.Report;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;
import org.partita.core.value.Size;
import org.partita.core.value.Span;

/** partita report. The server says which kinds there are, and which options each takes. */
final class ReportCommand {
    /** Each sets the parameter of its name. */
    static final List<Option> PARAMETERS = List.of(
            Option.valued(
                    "--by", "key", "With report: what to add up by, such as user, group, project, queue or partition"),
            Option.valued("--per", "period", "With report: give each day, week or month rows of its own"),
            Option.valued("--from", "date", "With report: the first day, as 2026-03-01; or a month, a year or a time"),
            Option.valued("--to", "date", "With report: the last one"),
            Option.valued("--at", "time", "With report nodes: an instant in the past"),
            Option.valued("--node", "name", "With report nodes: only this one"),
            Option.valued("--resource", "name", "With report: the resource to count, instead of ncpus"));

    private static final Pattern PERIOD = Pattern.compile("(?i)\\s*(day|week|month)\\s*");

    private ReportCommand() {}

    static Next run(Call call, List<String> words) {
        List<Report.Offer> offers = call.server()
                .read(Request.get(Api.REPORTS), Report.Catalog.class)
                .reports();
        if (words.isEmpty() && call.arguments().options().isEmpty()) {
            offers.forEach(offer -> call.out().line("%-10s %s".formatted(offer.kind(), offer.summary())));
            return Next.DONE;
        }
        Report.Offer offer = offers.stream()
                .filter(each -> each.kind().equalsIgnoreCase(String.join(" ", words)))
                .findFirst()
                .orElseThrow(() -> new UsageError(offers.stream()
                        .map(Report.Offer::kind)
                        .collect(Collectors.joining(", ", "report takes one of ", ""))));
        Request request = request(call.arguments(), Request.member(Api.REPORTS, offer.kind()), offer);
        switch (call.arguments().last(JsonDocument.OPTION).orElse("text").toLowerCase(Locale.ROOT)) {
            case "text" -> print(call.out(), call.server().read(request, Report.class));
            case "json" -> JsonDocument.print(call.out(), call.server().read(request, Report.class));
            case "csv" -> call.out().copy(call.server().stream(request.with("format", "csv")));
            case "swf" -> trace(call, offer);
            default -> throw new UsageError("-F takes csv or json, or swf for the report jobs");
        }
        return Next.DONE;
    }

    private static void trace(Call call, Report.Offer offer) {
        if (!offer.kind().equals("jobs")) {
            throw new UsageError("-F swf is for the report jobs");
        }
        call.out().copy(call.server().stream(request(call.arguments(), Api.TRACE, offer)));
    }

    private static Request request(Arguments arguments, String path, Report.Offer offer) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (Arguments.Given given : arguments.options()) {
            Option option = given.option();
            if (option.equals(JsonDocument.OPTION)) {
                continue;
            }
            String name = option.equals(SchedOption.OPTION)
                    ? "scheduler"
                    : option.name().substring(2);
            if (!offer.parameters().containsKey(name)) {
                throw new UsageError(option.name() + " is not an option of the report " + offer.kind());
            }
            String value = arguments.last(option).orElseThrow();
            for (String item : name.equals("by") ? value.split(",", -1) : new String[] {value}) {
                String parameter = name.equals("by") && PERIOD.matcher(item).matches() ? "per" : name;
                if (!parameters.computeIfAbsent(parameter, absent -> item).equals(item)) {
                    throw new UsageError("a report takes one key and one period");
                }
            }
        }
        Request request = Request.get(path).withPatience(Duration.ofMinutes(2));
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            request = request.with(parameter.getKey(), parameter.getValue());
        }
        return request;
    }

    private static void print(Printer out, Report report) {
        DateTimeFormatter time =
                DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.of(report.zone()));
        out.line((report.from() == report.to() ? "%s at %s (%4$s)" : "%s from %s to %s (%s)")
                .formatted(
                        report.kind(),
                        time.format(Instant.ofEpochSecond(report.from())),
                        time.format(Instant.ofEpochSecond(report.to())),
                        report.zone()));
        String header = report.columns().stream().map(Heading::name).collect(Collectors.joining(" "));
        Table<Map<String, Cell>> table = new Table<>(
                header + "\n" + header.replaceAll("\\S", "-"),
                report.columns().stream().map(ReportCommand::column).toList());
        report.rows().forEach(table::add);
        table.print(out);
        if (table.isEmpty()) {
            out.line("Nothing was recorded in that time.");
        }
    }

    private static Column<Map<String, Cell>> column(Heading heading) {
        return new Column<>(
                heading.name().length(),
                heading.unit().isNumber(),
                false,
                row -> text(heading.unit(), row.get(heading.name())));
    }

    private static String text(Heading.Unit unit, @Nullable Cell cell) {
        if (!(cell instanceof Cell.Figure figure)) {
            return cell == null ? "--" : cell.text();
        }
        return switch (unit) {
            case HOURS, NUMBER ->
                figure.number().setScale(2, RoundingMode.HALF_UP).toPlainString();
            case PERCENT -> figure.number().setScale(1, RoundingMode.HALF_UP) + "%";
            case SECONDS -> new Span(figure.number().longValue()).text();
            case BYTES -> Size.kilobytesOf(figure.number().longValue()).text();
            default -> figure.text();
        };
    }
}
