package org.partita.commands.trace;

import static java.util.Objects.requireNonNull;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.control.JobOperands;
import org.partita.commands.layout.TerminalText;
import org.partita.core.api.Api;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The tracejob command, which prints the events in a job's history. */
public final class Tracejob extends CliCommand {
    private static final Map<Character, Option> OMIT_OPTIONS = new TreeMap<>(Map.of(
            'A', Option.flag("-a", "Leave out the accounting line (A)"),
            'L', Option.flag("-l", "Leave out the scheduler's lines (L)"),
            'M', Option.flag("-m", "Leave out the moms' lines (M)"),
            'S', Option.flag("-s", "Leave out the server's lines (S)")));
    private static final Option DAYS =
            Option.withValue("-n", "days", "Go back only so many days, today being the first");
    private static final Option COUNT =
            Option.withValue("-c", "count", "Of a line that occurs so often, print only the last");
    private static final Option UNIQUE = Option.flag("-z", "The same as -c 2");
    private static final Option WIDTH = Option.withValue("-w", "columns", "Wrap lines at this width");
    private static final Option VERBOSE = Option.flag("-v", "Add the job's state, queue and run count to each line");
    private static final Option FILTER =
            Option.withValue("-f", "type", "Has no effect, since events have no log types");
    private static final Option HOME =
            Option.withValue("-p", "path", "Has no effect, since the server keeps the events");
    private static final DateTimeFormatter TIME_FORMAT =
            DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);
    private static final String INDENT = " ".repeat(26);

    public Tracejob() {
        super(
                "tracejob",
                "Prints what has happened to jobs, and why they wait now.",
                "usage: tracejob [-a] [-l] [-m] [-s] [-v] [-z] [-c count] [-n days] [-w columns] job_identifier...\n       tracejob --version\n",
                Stream.concat(
                                OMIT_OPTIONS.values().stream(),
                                Stream.of(VERBOSE, UNIQUE, COUNT, DAYS, WIDTH, FILTER, HOME))
                        .toList());
    }

    @Override
    public NextStep run(CommandContext context) {
        if (context.arguments().has(FILTER)) {
            context.warn(" -f has no effect in Partita; -a, -l, -m and -s leave lines out");
        }
        if (context.arguments().has(HOME)) {
            context.warn(" -p has no effect in Partita; the events are those of server "
                    + context.server().serverName());
        }
        List<String> missing = new ArrayList<>();
        NextStep next = JobOperands.applyToEach(context, id -> {
            if (!print(context, id)) {
                long days = number(context, DAYS).orElse(1);
                context.writeStderr("\ntracejob: Couldn't find Job Id "
                        + TerminalText.escapeControls(
                                id.contains(".")
                                        ? id
                                        : id + "." + context.server().serverName()) + " in logs of past "
                        + days + (days == 1 ? " day" : " days") + "\n\n");
                missing.add(id);
            }
        });
        return missing.isEmpty() ? next : NextStep.exit(1);
    }

    /** Prints a job's events, and returns whether there were any. */
    private static boolean print(CommandContext context, String id) {
        Clock clock = context.invocation().clock();
        long since = number(context, DAYS)
                .map(days -> LocalDate.now(clock)
                        .minusDays(days - 1)
                        .atStartOfDay(clock.getZone())
                        .toEpochSecond())
                .orElse(0L);
        int repeatThreshold = number(context, COUNT).orElse(context.arguments().has(UNIQUE) ? 2 : Integer.MAX_VALUE);
        int width =
                number(context, WIDTH).map(columns -> columns - INDENT.length()).orElse(Integer.MAX_VALUE / 2);
        JobTrace trace;
        try {
            trace = context.server()
                    .read(ApiRequest.get(ApiRequest.memberPath(Api.JOBS, id) + Api.EVENTS), JobTrace.class);
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.UNKNOWN_JOB) {
                return false;
            }
            throw refusal;
        }
        List<TraceLine> lines = Stream.concat(
                        trace.events().stream()
                                .flatMap(event ->
                                        TraceLine.of(event, context.arguments().has(VERBOSE)).stream()),
                        Stream.ofNullable(trace.waits())
                                .map(why -> new TraceLine(clock.instant().getEpochSecond(), 'L', why)))
                .filter(line -> line.at() >= since)
                .toList();
        if (lines.isEmpty()) {
            return false;
        }
        context.out()
                .print("\nJob: " + trace.id() + (trace.cut() ? " (its earliest events are left out)" : "") + "\n\n");
        for (TraceLine line : withoutRepeats(lines, repeatThreshold)) {
            if (!context.arguments().has(requireNonNull(OMIT_OPTIONS.get(line.source())))) {
                context.out()
                        .line(TIME_FORMAT.format(
                                        Instant.ofEpochSecond(line.at()).atZone(clock.getZone())) + "  "
                                + line.source() + "    "
                                + WordUtils.wrap(
                                        TerminalText.escapeControls(line.text()), width, "\n" + INDENT, false));
            }
        }
        return true;
    }

    private static List<TraceLine> withoutRepeats(List<TraceLine> lines, int repeatThreshold) {
        Map<String, List<Integer>> places = IntStream.range(0, lines.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> lines.get(i).text()));
        return places.values().stream()
                .flatMap(same -> same.stream().skip(same.size() >= repeatThreshold ? same.size() - 1 : 0))
                .sorted()
                .map(lines::get)
                .toList();
    }

    private static Optional<Integer> number(CommandContext context, Option option) {
        return context.arguments().last(option).map(text -> {
            if (!text.matches("[1-9]\\d{0,5}")) {
                throw new UsageError("illegal " + option.name() + " value (expected a number from 1 to 999999)");
            }
            return Integer.valueOf(text);
        });
    }
}
