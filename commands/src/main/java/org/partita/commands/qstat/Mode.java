package org.partita.commands.qstat;

import static org.partita.commands.qstat.Options.*;

import java.util.Arrays;
import java.util.List;
import org.partita.commands.layout.Format;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** What qstat shows. The first mode that one of the given options chooses is meant, and it must take all the others. */
enum Mode {
    SERVER_STATUS(List.of(SERVER), List.of(FULL, Format.OPTION, Format.DELIMITER)),
    QUEUE_STATUS(List.of(QUEUES), List.of(FULL, Format.OPTION, Format.DELIMITER)),
    QUEUE_LIMITS(List.of(LIMITS), List.of(GIGABYTES, MEGAWORDS)),
    FULL_JOBS(
            List.of(FULL, Format.OPTION),
            List.of(
                    Format.DELIMITER,
                    ONE_LINE,
                    FINISHED,
                    IDLE,
                    RUNNING,
                    USERS,
                    HISTORY,
                    ARRAYS,
                    SUBJOBS,
                    BY_ID,
                    PERCENT,
                    ESTIMATES)),
    ALTERNATE_JOBS(
            List.of(ALTERNATE, FINISHED, IDLE, RUNNING, USERS, HOSTS, COMMENTS, ESTIMATES, GIGABYTES, MEGAWORDS),
            List.of(ONE_LINE, HISTORY, ARRAYS, SUBJOBS, BY_ID)),
    TREE_JOBS(List.of(Options.TREE), List.of(HISTORY, SUBJOBS, BY_ID, USERS)),
    DEFAULT_JOBS(List.of(), List.of(PERCENT, HISTORY, ARRAYS, SUBJOBS, BY_ID));

    private static final List<List<Option>> EXCLUSIVE =
            List.of(List.of(FINISHED, IDLE, RUNNING), List.of(GIGABYTES, MEGAWORDS));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Option> chosenBy;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Option> alsoTakes;

    Mode(List<Option> chosenBy, List<Option> alsoTakes) {
        this.chosenBy = chosenBy;
        this.alsoTakes = alsoTakes;
    }

    static Mode of(Arguments arguments) {
        Mode mode = Arrays.stream(values())
                .filter(each -> each.chosenBy.stream().anyMatch(arguments::has))
                .findFirst()
                .orElse(DEFAULT_JOBS);
        if (!arguments.options().stream().map(Arguments.Given::option).allMatch(mode::takes)
                || EXCLUSIVE.stream()
                        .anyMatch(group -> group.stream().filter(arguments::has).count() > 1)) {
            throw new UsageError("conflicting options.");
        }
        if (mode == ALTERNATE_JOBS && arguments.has(ONE_LINE) && !arguments.has(HOSTS) && !arguments.has(COMMENTS)) {
            throw new UsageError("-1 goes with -n, -s or -f");
        }
        Format.of(arguments);
        return mode;
    }

    private boolean takes(Option option) {
        return option.equals(WIDE) || chosenBy.contains(option) || alsoTakes.contains(option);
    }
}
