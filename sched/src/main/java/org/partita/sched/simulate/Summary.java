package org.partita.sched.simulate;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The figures by which policies are compared. Times are seconds.
 *
 * @param jobs those that had yet to start, and ran to their end. The waits and slowdowns are theirs
 * @param unfinished those that had yet to start, and never did or were deleted by preemption
 * @param makespan from the first instant to the last end
 */
public record Summary(
        int jobs,
        int unfinished,
        double meanWait,
        double meanBoundedSlowdown,
        long maxWait,
        double utilisation,
        long makespan) {

    /** For some or all tasks of a simulation, and the CPUs that they could use. */
    public static Summary of(List<Task> tasks, Map<Long, Fate> fates, long from, long cpus) {
        List<Task> queued =
                tasks.stream().filter(task -> task.job().isPending()).toList();
        List<Fate> served = fatesOf(queued, fates);
        List<Fate> all = fatesOf(tasks, fates);
        long makespan = all.stream().mapToLong(Fate::end).max().orElse(from) - from;
        double capacity = (double) cpus * (double) makespan;
        return new Summary(
                served.size(),
                queued.size() - served.size(),
                served.stream().mapToLong(Fate::waited).average().orElse(0),
                served.stream().mapToDouble(Fate::boundedSlowdown).average().orElse(0),
                served.stream().mapToLong(Fate::waited).max().orElse(0),
                capacity == 0 ? 0 : all.stream().mapToDouble(Fate::work).sum() / capacity,
                makespan);
    }

    /** A table with a column for each summary. */
    static List<List<String>> rows(Summary... columns) {
        return List.of(
                row("Jobs run", columns, summary -> Integer.toString(summary.jobs)),
                row("Jobs unfinished", columns, summary -> Integer.toString(summary.unfinished)),
                row("Mean wait (s)", columns, summary -> decimal("%.0f", summary.meanWait)),
                row("Mean bounded slowdown", columns, summary -> decimal("%.2f", summary.meanBoundedSlowdown)),
                row("Longest wait (s)", columns, summary -> Long.toString(summary.maxWait)),
                row("Utilisation", columns, summary -> decimal("%.1f%%", 100 * summary.utilisation)),
                row("Last end after (s)", columns, summary -> Long.toString(summary.makespan)));
    }

    private static List<String> row(String name, Summary[] columns, Function<Summary, String> cell) {
        return Stream.concat(Stream.of(name), Stream.of(columns).map(cell)).toList();
    }

    private static String decimal(String format, double number) {
        return String.format(Locale.ROOT, format, number);
    }

    private static List<Fate> fatesOf(List<Task> tasks, Map<Long, Fate> fates) {
        return tasks.stream()
                .flatMap(task -> Stream.ofNullable(fates.get(task.job().id())))
                .toList();
    }
}
