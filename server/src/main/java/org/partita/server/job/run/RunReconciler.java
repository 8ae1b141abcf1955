package org.partita.server.job.run;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.RunMode;

/**
 * Compares one mom's periodic run inventories with the server's state. Orders and reports can cross on the link, so a
 * mismatch counts only if it is still present in a later inventory.
 */
final class RunReconciler {
    private static final long MIN_MISMATCH_SECONDS = FromMom.RunInventory.PERIOD.toSeconds() / 2;

    /** The ways in which a mom and the server can disagree about a run. */
    enum MismatchKind {
        UNKNOWN_TO_SERVER("was not the server's, and was killed and forgotten"),
        END_MISSED("had ended, and its end was taken in"),
        NEVER_ARRIVED("had not reached the mom, and was sent again"),
        VANISHED("was gone from the mom, and was given up"),
        ORDER_MISSED("had not been stopped, suspended or resumed, and the order was sent again");

        private final String text;

        MismatchKind(String text) {
            this.text = text;
        }

        String text() {
            return text;
        }
    }

    record Mismatch(RunId run, MismatchKind kind) {}

    private final String mom;
    private final Set<RunId> launchesInFlight = new HashSet<>();
    private Map<Mismatch, Long> firstSeen = Map.of();

    RunReconciler(String mom) {
        this.mom = mom;
    }

    /**
     * A large launch may wait minutes to be sent. Until it has left the server it does not count as missing, and is not
     * sent again.
     */
    void ignoreUntilSent(RunId run, Future<?> sent) {
        launchesInFlight.add(run);
        sent.onComplete(done -> launchesInFlight.remove(run));
    }

    /** Takes the jobs that the server has on this mom, and returns the mismatches to repair. */
    List<Mismatch> persistentMismatches(
            FromMom.RunInventory runInventory, List<Job> jobs, Function<Job, MultiNodeRun> multiNodeRuns, long now) {
        Map<Mismatch, Long> seen = new LinkedHashMap<>();
        mismatches(runInventory, jobs, multiNodeRuns)
                .forEach(each -> seen.put(each, Math.min(now, firstSeen.getOrDefault(each, now))));
        List<Mismatch> persistent = seen.entrySet().stream()
                .filter(each -> now - each.getValue() >= MIN_MISMATCH_SECONDS)
                .map(Map.Entry::getKey)
                .toList();
        persistent.forEach(seen::remove);
        firstSeen = seen;
        return persistent;
    }

    private List<Mismatch> mismatches(
            FromMom.RunInventory runInventory, List<Job> jobs, Function<Job, MultiNodeRun> multiNodeRuns) {
        Map<RunId, FromMom.ActiveRun> active = new LinkedHashMap<>();
        runInventory.running().forEach(each -> active.put(each.run(), each));
        Set<RunId> ended = runInventory.ended().stream()
                .map(FromMom.Ended::run)
                .collect(Collectors.toCollection(LinkedHashSet::new));
        List<Mismatch> found = new ArrayList<>();
        for (Job job : jobs) {
            classify(job, multiNodeRuns.apply(job), active.remove(job.runId()), ended.remove(job.runId()))
                    .ifPresent(kind -> found.add(new Mismatch(job.runId(), kind)));
        }
        Stream.concat(active.keySet().stream(), ended.stream())
                .forEach(run -> found.add(new Mismatch(run, MismatchKind.UNKNOWN_TO_SERVER)));
        return found;
    }

    private Optional<MismatchKind> classify(
            Job job, MultiNodeRun multiNodeRun, FromMom.@Nullable ActiveRun active, boolean hasEnded) {
        if (multiNodeRun.hasEnded(mom)) {
            return Optional.empty();
        }
        if (hasEnded) {
            return Optional.of(MismatchKind.END_MISSED);
        }
        boolean stopping = job.state() instanceof JobState.Exiting || multiNodeRun.isEnding();
        if (active != null) {
            boolean obeys = active.stopping()
                    || (!stopping && active.pace() == RunMode.of(job.activeRun().orElseThrow()));
            return obeys ? Optional.empty() : Optional.of(MismatchKind.ORDER_MISSED);
        }
        if (multiNodeRun.wasSeenOn(mom)) {
            // The run did start on this mom, so sending it again would run it twice.
            return Optional.of(MismatchKind.VANISHED);
        }
        if (stopping) {
            return Optional.of(MismatchKind.ORDER_MISSED);
        }
        return launchesInFlight.contains(job.runId())
                        || (multiNodeRun.isFirstMom(mom) && !multiNodeRun.haveSistersJoined())
                ? Optional.empty()
                : Optional.of(MismatchKind.NEVER_ARRIVED);
    }
}
