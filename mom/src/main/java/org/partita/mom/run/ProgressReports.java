package org.partita.mom.run;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Progress;
import org.partita.core.wire.FromMom.Sample;

/** Tells the server how running jobs are doing: each soon after its start, and all of them every few seconds. */
final class ProgressReports {
    static final Duration FIRST = Duration.ofMillis(50);
    static final Duration PERIOD = Duration.ofSeconds(5);

    private final Shepherds shepherds;
    private final Timers timers;
    private final Consumer<FromMom> server;
    private final Set<RunId> followed = new LinkedHashSet<>();

    ProgressReports(Shepherds shepherds, Timers timers, Consumer<FromMom> server) {
        this.shepherds = shepherds;
        this.timers = timers;
        this.server = server;
    }

    void repeat() {
        timers.after(PERIOD, () -> {
            repeat();
            reportAll();
        });
    }

    void follow(RunId run) {
        followed.add(run);
        reportFirst(run, FIRST);
    }

    void drop(RunId run) {
        followed.remove(run);
    }

    void reportAll() {
        report(followed);
    }

    private void reportFirst(RunId run, Duration delay) {
        timers.after(delay, () -> {
            if (followed.contains(run) && !report(List.of(run)) && delay.compareTo(PERIOD) < 0) {
                reportFirst(run, delay.multipliedBy(2));
            }
        });
    }

    private boolean report(Collection<RunId> runs) {
        List<Sample> samples =
                runs.stream().flatMap(run -> shepherds.sample(run).stream()).toList();
        if (!samples.isEmpty()) {
            server.accept(new Progress(samples));
        }
        return !samples.isEmpty();
    }
}
