package org.partita.sched.simulate;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.partita.sched.swf.WorkloadTrace;

/** Small traces, made at random or by hand. */
final class TestTraces {
    static final int PROCESSORS = 8;

    private TestTraces() {}

    /** Makes a trace with more work than the machine can keep up with, in round times so that many events coincide. */
    static List<WorkloadTrace.Entry> random(long seed) {
        Random random = new Random(seed);
        List<WorkloadTrace.Entry> entries = new ArrayList<>();
        for (int number = 1; number <= 60; number++) {
            long walltime = 50L * random.nextInt(1, 20);
            entries.add(new WorkloadTrace.Entry(
                    number,
                    100L * random.nextInt(50),
                    Math.min(walltime, 50L * random.nextInt(1, 20)),
                    walltime,
                    random.nextInt(1, random.nextBoolean() ? 4 : PROCESSORS + 1),
                    random.nextInt(4),
                    1));
        }
        return entries;
    }

    static TraceReplay replay(List<WorkloadTrace.Entry> entries, String... settings) {
        return new TraceReplay(
                new WorkloadTrace(0, ZoneOffset.UTC, entries),
                PROCESSORS,
                PolicyOverrides.parse(List.of(), List.of(settings)));
    }

    static Map<Long, SimulatedJobResult> results(TraceReplay replay) {
        return SchedulingSimulator.run(replay.scenario(), done -> {});
    }

    /** Returns the start second of each job, by job number. */
    static Map<Long, Long> starts(List<WorkloadTrace.Entry> entries, String... settings) {
        TraceReplay replay = replay(entries, settings);
        return replay.starts(results(replay))
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(words -> Long.valueOf(words[0]), words -> Long.valueOf(words[1])));
    }
}
