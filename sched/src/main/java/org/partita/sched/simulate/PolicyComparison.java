package org.partita.sched.simulate;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;
import org.partita.core.value.DurationValue;

/**
 * The simulated results of a scheduler's queue under two policies.
 *
 * @param at when the queue was read, in seconds since 1970
 * @param assumedSeconds how much longer each job without a walltime was assumed to run
 * @param moves every job whose start differs, the largest difference first
 */
@PinnedFormat("command/simulate-comparison")
public record PolicyComparison(
        String sched,
        long at,
        int jobsWithoutWalltime,
        long assumedSeconds,
        SimulationSummary present,
        SimulationSummary changed,
        List<Move> moves) {
    private static final int MAX_MOVES_SHOWN = 10;

    /** A job's start under each policy, in seconds since 1970. It is absent where the job does not finish. */
    public record Move(
            String id,
            String user,
            long ncpus,
            @Nullable Long presentStart,
            @Nullable Long changedStart) {
        long distance() {
            if (presentStart == null || changedStart == null) {
                return Objects.equals(presentStart, changedStart) ? 0 : Long.MAX_VALUE;
            }
            return Math.abs(changedStart - presentStart);
        }
    }

    public String text() {
        List<List<String>> figures = new ArrayList<>(SimulationSummary.rows(present, changed));
        figures.add(0, List.of("Scheduler " + sched, "Present", "Changed"));
        return ReportTableFormatter.format(figures) + "\n" + movesText() + "\n" + assumptions();
    }

    private String movesText() {
        if (moves.isEmpty()) {
            return "No job starts at a different time.\n";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("Job", "User", "CPUs", "Starts in", "Would start in", "Change"));
        moves.stream().limit(MAX_MOVES_SHOWN).map(this::row).forEach(rows::add);
        return "Jobs that move: " + moves.size() + (moves.size() > MAX_MOVES_SHOWN ? ", these the most" : "") + "\n"
                + ReportTableFormatter.format(rows);
    }

    private List<String> row(Move move) {
        Long before = move.presentStart();
        Long after = move.changedStart();
        String change = before == null || after == null
                ? "-"
                : (after < before ? "-" : "+") + new DurationValue(move.distance()).text();
        return List.of(move.id(), move.user(), Long.toString(move.ncpus()), fromNow(before), fromNow(after), change);
    }

    private String fromNow(@Nullable Long start) {
        if (start == null) {
            return "unfinished";
        }
        return start < at ? "running" : new DurationValue(start - at).text();
    }

    private String assumptions() {
        String text =
                "This assumes that every job runs for its whole walltime, and that no job is submitted, released or deleted.\n";
        return jobsWithoutWalltime == 0
                ? text
                : text + "Jobs without a walltime: " + jobsWithoutWalltime + ". Each is taken to run for "
                        + new DurationValue(assumedSeconds).text() + " more, which is a guess; see --assume.\n";
    }
}
