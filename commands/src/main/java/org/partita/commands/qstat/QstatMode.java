package org.partita.commands.qstat;

import static org.partita.commands.qstat.QstatOptions.*;

import java.util.Arrays;
import java.util.List;
import org.partita.commands.layout.OutputFormat;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/**
 * What qstat shows. The first mode that one of the given options selects is used, and it must accept all the other
 * options.
 */
enum QstatMode {
    SERVER_STATUS(List.of(SERVER), List.of(FULL, OutputFormat.OPTION, OutputFormat.DELIMITER)),
    QUEUE_STATUS(List.of(QUEUES), List.of(FULL, OutputFormat.OPTION, OutputFormat.DELIMITER)),
    QUEUE_LIMITS(List.of(LIMITS), List.of(GIGABYTES, MEGAWORDS)),
    FULL_JOBS(
            List.of(FULL, OutputFormat.OPTION),
            List.of(
                    OutputFormat.DELIMITER,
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
    TREE_JOBS(List.of(QstatOptions.TREE), List.of(HISTORY, SUBJOBS, BY_ID, USERS)),
    DEFAULT_JOBS(List.of(), List.of(PERCENT, HISTORY, ARRAYS, SUBJOBS, BY_ID));

    private static final List<List<Option>> EXCLUSIVE =
            List.of(List.of(FINISHED, IDLE, RUNNING), List.of(GIGABYTES, MEGAWORDS));

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Option> selectedBy;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Option> alsoAccepts;

    QstatMode(List<Option> selectedBy, List<Option> alsoAccepts) {
        this.selectedBy = selectedBy;
        this.alsoAccepts = alsoAccepts;
    }

    static QstatMode of(Arguments arguments) {
        QstatMode mode = Arrays.stream(values())
                .filter(each -> each.selectedBy.stream().anyMatch(arguments::has))
                .findFirst()
                .orElse(DEFAULT_JOBS);
        if (!arguments.options().stream().map(Arguments.OptionValue::option).allMatch(mode::accepts)
                || EXCLUSIVE.stream()
                        .anyMatch(group -> group.stream().filter(arguments::has).count() > 1)) {
            throw new UsageError("conflicting options.");
        }
        if (mode == ALTERNATE_JOBS && arguments.has(ONE_LINE) && !arguments.has(HOSTS) && !arguments.has(COMMENTS)) {
            throw new UsageError("-1 goes with -n, -s or -f");
        }
        OutputFormat.of(arguments);
        return mode;
    }

    private boolean accepts(Option option) {
        return option.equals(WIDE) || selectedBy.contains(option) || alsoAccepts.contains(option);
    }
}
