package org.partita.mom.run;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.partita.core.job.RunId;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Progress;
import org.partita.core.wire.FromMom.UsageSample;

/**
 * Reports the resource usage of running jobs to the server: each job soon after its start, and all of them every few
 * seconds.
 */
final class ProgressReporter {
    static final Duration FIRST_REPORT_DELAY = Duration.ofMillis(50);
    static final Duration REPORT_INTERVAL = Duration.ofSeconds(5);

    private final Shepherds shepherds;
    private final Timers timers;
    private final Consumer<FromMom> server;
    private final Set<RunId> tracked = new LinkedHashSet<>();

    ProgressReporter(Shepherds shepherds, Timers timers, Consumer<FromMom> server) {
        this.shepherds = shepherds;
        this.timers = timers;
        this.server = server;
    }

    void scheduleReports() {
        timers.schedule(REPORT_INTERVAL, () -> {
            scheduleReports();
            reportAll();
        });
    }

    void track(RunId run) {
        tracked.add(run);
        scheduleFirstReport(run, FIRST_REPORT_DELAY);
    }

    void untrack(RunId run) {
        tracked.remove(run);
    }

    void reportAll() {
        report(tracked);
    }

    private void scheduleFirstReport(RunId run, Duration delay) {
        timers.schedule(delay, () -> {
            if (tracked.contains(run) && !report(List.of(run)) && delay.compareTo(REPORT_INTERVAL) < 0) {
                scheduleFirstReport(run, delay.multipliedBy(2));
            }
        });
    }

    private boolean report(Collection<RunId> runs) {
        List<UsageSample> samples =
                runs.stream().flatMap(run -> shepherds.sample(run).stream()).toList();
        if (!samples.isEmpty()) {
            server.accept(new Progress(samples));
        }
        return !samples.isEmpty();
    }
}
