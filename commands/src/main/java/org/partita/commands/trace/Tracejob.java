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
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.control.JobList;
import org.partita.commands.layout.Lines;
import org.partita.core.api.Api;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** tracejob. */
public final class Tracejob implements Command {

    private static final Map<Character, Option> OMISSIONS = new TreeMap<>(Map.of(
            'A', Option.flag("-a", "Leave out the accounting line (A)"),
            'L', Option.flag("-l", "Leave out the scheduler's lines (L)"),
            'M', Option.flag("-m", "Leave out the moms' lines (M)"),
            'S', Option.flag("-s", "Leave out the server's lines (S)")));
    private static final Option DAYS = Option.valued("-n", "days", "Go back only so many days, today being the first");
    private static final Option COUNT =
            Option.valued("-c", "count", "Of a line that occurs so often, print only the last");
    private static final Option UNIQUE = Option.flag("-z", "The same as -c 2");
    private static final Option WIDTH = Option.valued("-w", "columns", "Wrap lines at this width");
    private static final Option VERBOSE = Option.flag("-v", "Add the job's state, queue and run count to each line");
    private static final Option FILTER = Option.valued("-f", "type", "Has no effect, since events have no log types");
    private static final Option HOME = Option.valued("-p", "path", "Has no effect, since the server keeps the events");
    private static final Syntax SYNTAX = new Syntax(
            "tracejob",
            "Prints what has happened to jobs, and why they wait now.",
            "usage: tracejob [-a] [-l] [-m] [-s] [-v] [-z] [-c count] [-n days] [-w columns] job_identifier...\n       tracejob --version\n",
            Stream.concat(OMISSIONS.values().stream(), Stream.of(VERBOSE, UNIQUE, COUNT, DAYS, WIDTH, FILTER, HOME))
                    .toList());
    private static final DateTimeFormatter WHEN = DateTimeFormatter.ofPattern("MM/dd/yyyy HH:mm:ss", Locale.ROOT);
    private static final String INDENT = " ".repeat(26);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (call.arguments().has(FILTER)) {
            call.complain("warning: -f has no effect in Partita; -a, -l, -m and -s leave lines out");
        }
        if (call.arguments().has(HOME)) {
            call.complain("warning: -p has no effect in Partita; the events are those of server "
                    + call.server().serverName());
        }
        List<String> missing = new ArrayList<>();
        Next next = JobList.each(call, id -> {
            if (!print(call, id)) {
                long days = number(call, DAYS).orElse(1);
                call.error("\ntracejob: Couldn't find Job Id "
                        + Lines.visible(
                                id.contains(".") ? id : id + "." + call.server().serverName()) + " in logs of past "
                        + days + (days == 1 ? " day" : " days") + "\n\n");
                missing.add(id);
            }
        });
        return missing.isEmpty() ? next : Next.exit(1);
    }

    /** Returns whether there was anything to tell. */
    private static boolean print(Call call, String id) {
        Clock clock = call.invocation().clock();
        long since = number(call, DAYS)
                .map(days -> LocalDate.now(clock)
                        .minusDays(days - 1)
                        .atStartOfDay(clock.getZone())
                        .toEpochSecond())
                .orElse(0L);
        int often = number(call, COUNT).orElse(call.arguments().has(UNIQUE) ? 2 : Integer.MAX_VALUE);
        int width =
                number(call, WIDTH).map(columns -> columns - INDENT.length()).orElse(Integer.MAX_VALUE / 2);
        JobTrace trace;
        try {
            trace = call.server().read(Request.get(Request.member(Api.JOBS, id) + Api.EVENTS), JobTrace.class);
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.UNKNOWN_JOB) {
                return false;
            }
            throw refusal;
        }
        List<TraceLine> lines = Stream.concat(
                        trace.events().stream()
                                .flatMap(event ->
                                        TraceLine.of(event, call.arguments().has(VERBOSE)).stream()),
                        Stream.ofNullable(trace.waits())
                                .map(why -> new TraceLine(clock.instant().getEpochSecond(), 'L', why)))
                .filter(line -> line.at() >= since)
                .toList();
        if (lines.isEmpty()) {
            return false;
        }
        call.out().print("\nJob: " + trace.id() + (trace.cut() ? " (its earliest events are left out)" : "") + "\n\n");
        for (TraceLine line : withoutRepeats(lines, often)) {
            if (!call.arguments().has(requireNonNull(OMISSIONS.get(line.source())))) {
                call.out()
                        .line(WHEN.format(Instant.ofEpochSecond(line.at()).atZone(clock.getZone())) + "  "
                                + line.source() + "    "
                                + WordUtils.wrap(Lines.visible(line.text()), width, "\n" + INDENT, false));
            }
        }
        return true;
    }

    private static List<TraceLine> withoutRepeats(List<TraceLine> lines, int often) {
        Map<String, List<Integer>> places = IntStream.range(0, lines.size())
                .boxed()
                .collect(Collectors.groupingBy(i -> lines.get(i).text()));
        return places.values().stream()
                .flatMap(same -> same.stream().skip(same.size() >= often ? same.size() - 1 : 0))
                .sorted()
                .map(lines::get)
                .toList();
    }

    private static Optional<Integer> number(Call call, Option option) {
        return call.arguments().last(option).map(text -> {
            if (!text.matches("[1-9]\\d{0,5}")) {
                throw new UsageError("illegal " + option.name() + " value (expected a number from 1 to 999999)");
            }
            return Integer.valueOf(text);
        });
    }
}
