package org.partita.sched.simulate;

import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.partita.sched.swf.Trace;

/** Small traces, made at random or by hand. */
final class Traces {
    static final int PROCESSORS = 8;

    private Traces() {}

    /** More work than the machine can do as it comes, in round times so that many events coincide. */
    static List<Trace.Entry> random(long seed) {
        Random random = new Random(seed);
        List<Trace.Entry> entries = new ArrayList<>();
        for (int number = 1; number <= 60; number++) {
            long walltime = 50L * random.nextInt(1, 20);
            entries.add(new Trace.Entry(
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

    static Replay replay(List<Trace.Entry> entries, String... settings) {
        return new Replay(
                new Trace(0, ZoneOffset.UTC, entries), PROCESSORS, Amendment.parse(List.of(), List.of(settings)));
    }

    static Map<Long, Fate> fates(Replay replay) {
        return Simulation.run(replay.scenario(), done -> {});
    }

    /** Start seconds by job number. */
    static Map<Long, Long> starts(List<Trace.Entry> entries, String... settings) {
        Replay replay = replay(entries, settings);
        return replay.starts(fates(replay))
                .map(line -> line.split(" ", -1))
                .collect(Collectors.toMap(words -> Long.valueOf(words[0]), words -> Long.valueOf(words[1])));
    }
}
