package org.partita.sched.simulate;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The figures by which policies are compared. Times are seconds.
 *
 * @param jobs the jobs that had yet to start and ran to their end. The waits and slowdowns are measured over these
 * @param unfinished the jobs that had yet to start, and never did or were deleted by preemption
 * @param makespan the time from the first instant to the last end
 */
public record SimulationSummary(
        int jobs,
        int unfinished,
        double meanWait,
        double meanBoundedSlowdown,
        long maxWait,
        double utilisation,
        long makespan) {

    /** Summarises some or all jobs of a simulation, given the number of CPUs that they could use. */
    public static SimulationSummary of(
            List<SimulatedJob> tasks, Map<Long, SimulatedJobResult> results, long from, long cpus) {
        List<SimulatedJob> queued = tasks.stream()
                .filter(simulatedJob -> simulatedJob.job().isPending())
                .toList();
        List<SimulatedJobResult> served = resultsOf(queued, results);
        List<SimulatedJobResult> all = resultsOf(tasks, results);
        long makespan = all.stream().mapToLong(SimulatedJobResult::end).max().orElse(from) - from;
        double capacity = (double) cpus * (double) makespan;
        return new SimulationSummary(
                served.size(),
                queued.size() - served.size(),
                served.stream().mapToLong(SimulatedJobResult::waited).average().orElse(0),
                served.stream()
                        .mapToDouble(SimulatedJobResult::boundedSlowdown)
                        .average()
                        .orElse(0),
                served.stream().mapToLong(SimulatedJobResult::waited).max().orElse(0),
                capacity == 0
                        ? 0
                        : all.stream()
                                        .mapToDouble(SimulatedJobResult::cpuSeconds)
                                        .sum()
                                / capacity,
                makespan);
    }

    /** A table with a column for each summary. */
    static List<List<String>> rows(SimulationSummary... columns) {
        return List.of(
                row("Jobs run", columns, summary -> Integer.toString(summary.jobs)),
                row("Jobs unfinished", columns, summary -> Integer.toString(summary.unfinished)),
                row("Mean wait (s)", columns, summary -> decimal("%.0f", summary.meanWait)),
                row("Mean bounded slowdown", columns, summary -> decimal("%.2f", summary.meanBoundedSlowdown)),
                row("Longest wait (s)", columns, summary -> Long.toString(summary.maxWait)),
                row("Utilisation", columns, summary -> decimal("%.1f%%", 100 * summary.utilisation)),
                row("Last end after (s)", columns, summary -> Long.toString(summary.makespan)));
    }

    private static List<String> row(
            String name, SimulationSummary[] columns, Function<SimulationSummary, String> cell) {
        return Stream.concat(Stream.of(name), Stream.of(columns).map(cell)).toList();
    }

    private static String decimal(String format, double number) {
        return String.format(Locale.ROOT, format, number);
    }

    private static List<SimulatedJobResult> resultsOf(List<SimulatedJob> tasks, Map<Long, SimulatedJobResult> results) {
        return tasks.stream()
                .flatMap(simulatedJob ->
                        Stream.ofNullable(results.get(simulatedJob.job().id())))
                .toList();
    }
}
