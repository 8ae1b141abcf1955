package org.partita.server.link;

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
import org.partita.core.wire.Pace;

/**
 * Compares one mom's rolls with what the server holds. Orders and reports cross on the link, so a difference counts only
 * if it is still there in a later roll.
 */
final class RollCheck {
    private static final long LEAST_SECONDS = FromMom.Roll.PERIOD.toSeconds() / 2;

    /** How a mom and the server differ about a run. */
    enum Fault {
        UNWANTED("was not the server's, and was killed and forgotten"),
        END_UNHEARD("had ended, and its end was taken in"),
        NEVER_ARRIVED("had not reached the mom, and was sent again"),
        VANISHED("was gone from the mom, and was given up"),
        DISOBEYED("had not been stopped, suspended or resumed, and the order was sent again");

        private final String text;

        Fault(String text) {
            this.text = text;
        }

        String text() {
            return text;
        }
    }

    record Difference(RunId run, Fault fault) {}

    private final String mom;
    private final Set<RunId> underWay = new HashSet<>();
    private Map<Difference, Long> firstSeen = Map.of();

    RollCheck(String mom) {
        this.mom = mom;
    }

    /** A large launch may wait minutes for its turn. It is not missed, and sent again, before it has left the server. */
    void excuse(RunId run, Future<?> sent) {
        underWay.add(run);
        sent.onComplete(done -> underWay.remove(run));
    }

    /** Takes the jobs that the server has on this mom, and gives the differences to repair. */
    List<Difference> lasting(FromMom.Roll roll, List<Job> jobs, Function<Job, Crew> crews, long now) {
        Map<Difference, Long> seen = new LinkedHashMap<>();
        differences(roll, jobs, crews)
                .forEach(each -> seen.put(each, Math.min(now, firstSeen.getOrDefault(each, now))));
        List<Difference> lasting = seen.entrySet().stream()
                .filter(each -> now - each.getValue() >= LEAST_SECONDS)
                .map(Map.Entry::getKey)
                .toList();
        lasting.forEach(seen::remove);
        firstSeen = seen;
        return lasting;
    }

    private List<Difference> differences(FromMom.Roll roll, List<Job> jobs, Function<Job, Crew> crews) {
        Map<RunId, FromMom.Going> going = new LinkedHashMap<>();
        roll.running().forEach(each -> going.put(each.run(), each));
        Set<RunId> ended =
                roll.ended().stream().map(FromMom.Ended::run).collect(Collectors.toCollection(LinkedHashSet::new));
        List<Difference> found = new ArrayList<>();
        for (Job job : jobs) {
            fault(job, crews.apply(job), going.remove(job.runId()), ended.remove(job.runId()))
                    .ifPresent(fault -> found.add(new Difference(job.runId(), fault)));
        }
        Stream.concat(going.keySet().stream(), ended.stream())
                .forEach(run -> found.add(new Difference(run, Fault.UNWANTED)));
        return found;
    }

    private Optional<Fault> fault(Job job, Crew crew, FromMom.@Nullable Going going, boolean hasEnded) {
        if (crew.hasEnded(mom)) {
            return Optional.empty();
        }
        if (hasEnded) {
            return Optional.of(Fault.END_UNHEARD);
        }
        boolean stopping = job.state() instanceof JobState.Exiting || crew.isEnding();
        if (going != null) {
            boolean obeys = going.stopping()
                    || (!stopping && going.pace() == Pace.of(job.activeRun().orElseThrow()));
            return obeys ? Optional.empty() : Optional.of(Fault.DISOBEYED);
        }
        if (crew.wasSeenOn(mom)) {
            // To send it again would run it twice.
            return Optional.of(Fault.VANISHED);
        }
        if (stopping) {
            return Optional.of(Fault.DISOBEYED);
        }
        return underWay.contains(job.runId()) || (crew.isFirst(mom) && !crew.haveSistersJoined())
                ? Optional.empty()
                : Optional.of(Fault.NEVER_ARRIVED);
    }
}
