package org.partita.sched.simulate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.partita.sched.swf.WorkloadTrace;

/**
 * Backfilling as the literature describes it, written without regard for speed and without any of the planner's code.
 */
final class ReferenceBackfill {
    private record Block(long from, long until, long processors) {}

    private final int depth;
    private final boolean shortestFirst;
    private final Map<WorkloadTrace.Entry, Long> started = new HashMap<>();

    private ReferenceBackfill(int depth, boolean shortestFirst) {
        this.depth = depth;
        this.shortestFirst = shortestFirst;
    }

    /** Returns the start second of each job, by job number. */
    static Map<Long, Long> starts(List<WorkloadTrace.Entry> jobs, int depth, boolean shortestFirst) {
        ReferenceBackfill reference = new ReferenceBackfill(depth, shortestFirst);
        TreeSet<Long> instants = new TreeSet<>();
        jobs.forEach(job -> instants.add(job.submitted()));
        for (Long now = instants.first(); now != null; now = instants.higher(now)) {
            reference.pass(jobs, now);
            reference.started.forEach((job, start) -> instants.add(start + job.runSeconds()));
        }
        return jobs.stream().collect(Collectors.toMap(WorkloadTrace.Entry::number, reference.started::get));
    }

    private void pass(List<WorkloadTrace.Entry> jobs, long now) {
        List<Block> plan = new ArrayList<>();
        started.forEach((job, start) -> {
            if (start + job.runSeconds() > now) {
                plan.add(new Block(start, start + job.walltime(), job.processors()));
            }
        });
        List<WorkloadTrace.Entry> queue = new ArrayList<>(jobs);
        queue.removeIf(job -> job.submitted() > now || started.containsKey(job));
        queue.sort(Comparator.comparingLong(WorkloadTrace.Entry::submitted));
        int booked = 0;
        while (!queue.isEmpty()) {
            WorkloadTrace.Entry job = queue.remove(0);
            long from = LongStream.concat(LongStream.of(now), plan.stream().mapToLong(Block::until))
                    .filter(time -> fits(job, time, plan))
                    .min()
                    .orElseThrow();
            if (from == now) {
                started.put(job, now);
            } else if (depth == 0) {
                return;
            } else if (booked == depth) {
                continue;
            } else if (++booked == depth && shortestFirst) {
                queue.sort(Comparator.comparingLong(WorkloadTrace.Entry::walltime));
            }
            plan.add(new Block(from, from + job.walltime(), job.processors()));
        }
    }

    private static boolean fits(WorkloadTrace.Entry job, long from, List<Block> plan) {
        return LongStream.concat(LongStream.of(from), plan.stream().mapToLong(Block::from))
                .filter(time -> from <= time && time < from + job.walltime())
                .map(time -> plan.stream()
                        .filter(block -> block.from() <= time && time < block.until())
                        .mapToLong(Block::processors)
                        .sum())
                .allMatch(busy -> busy + job.processors() <= TestTraces.PROCESSORS);
    }
}
