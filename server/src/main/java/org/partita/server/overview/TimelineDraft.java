package org.partita.server.overview;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.link.PublishedPlan;
import org.partita.server.status.Audience;

/** Makes a timeline from the read view and a scheduler's last plan, so it costs the scheduler nothing. */
public final class TimelineDraft {
    private static final int MOST_NODES = 200;
    private static final int MOST_OF_A_KIND = 2000;
    private static final Pattern CHUNK = Pattern.compile("\\(([^:)]+)(?:[^)]*?:ncpus=(\\d+))?");

    private final ClusterState view;
    private final Sched sched;
    private final JobVisibility reader;
    private final long now;
    private final long until;
    private final Map<String, Timeline.Lane> lanes = new LinkedHashMap<>();
    private boolean cut;

    public TimelineDraft(ClusterState view, Sched sched, Audience audience, long now, long until) {
        this.view = view;
        this.sched = sched;
        reader = audience.in(view);
        this.now = now;
        this.until = until;
    }

    public Timeline with(Optional<PublishedPlan> plan) {
        List<String> partitions = sched.partitions();
        atMost(MOST_NODES, view.nodes().filter(node -> partitions.contains(node.partition())))
                .forEach(node -> lanes.put(
                        node.name(),
                        new Timeline.Lane(node.name(), node.available().amount(BuiltIn.NCPUS), node.isInService())));
        List<FromSched.TopJob> topJobs = plan.stream()
                .flatMap(found -> found.topJobs().values().stream())
                .toList();
        List<Timeline.Stay> stays = Stream.of(running(), topJobs.stream().flatMap(this::planned), reserved())
                .flatMap(kind ->
                        atMost(
                                MOST_OF_A_KIND,
                                kind.filter(stay ->
                                        stay.start() < until && !stay.cpus().isEmpty()))
                                .stream())
                .sorted(Comparator.comparingLong(Timeline.Stay::start))
                .toList();
        return new Timeline(
                now,
                until,
                List.copyOf(lanes.values()),
                stays,
                (int) topJobs.stream().filter(top -> top.startsAt() == null).count(),
                cut);
    }

    private Stream<Timeline.Stay> running() {
        return lanes.keySet().stream()
                .flatMap(node -> view.nodeLoad(node).jobs().stream())
                .distinct()
                .flatMap(id -> view.job(id).stream())
                .filter(job -> !job.isSuspended()
                        && view.reservations().ofQueue(job.queue()).isEmpty())
                .map(job -> {
                    Run run = job.activeRun().orElseThrow();
                    boolean guest =
                            run.placement().borrowed().stream().anyMatch(part -> lanes.containsKey(part.node()));
                    return stay(
                            guest ? Timeline.StayKind.GUEST : Timeline.StayKind.RUNNING,
                            job,
                            run.startedAt(),
                            run.endAfter(0),
                            cpus(run.placement()));
                });
    }

    /** A plan may be a moment older than the view. */
    private Stream<Timeline.Stay> planned(FromSched.TopJob top) {
        Long start = top.startsAt();
        if (start == null) {
            return Stream.empty();
        }
        Map<String, Long> cpus = CHUNK.matcher(top.execVnode())
                .results()
                .filter(chunk -> lanes.containsKey(chunk.group(1)))
                .collect(Collectors.toMap(
                        chunk -> chunk.group(1),
                        chunk -> chunk.group(2) == null ? 0 : Long.parseLong(chunk.group(2)),
                        Long::sum,
                        LinkedHashMap::new));
        return view.jobOrSubjob(top.job()).filter(Job::awaitsRoom).stream()
                .map(job -> stay(
                        Timeline.StayKind.TOP_JOB,
                        job,
                        start,
                        start - job.activeRun().map(run -> run.secondsRun(now)).orElse(0L),
                        cpus));
    }

    private Stream<Timeline.Stay> reserved() {
        return view.reservations().all().stream()
                .filter(Reservation::holdsNodes)
                .flatMap(reservation -> reservation.timetable().between(now, until).stream()
                        .map(occurrence -> stay(reservation, occurrence)));
    }

    private Timeline.Stay stay(Reservation reservation, Occurrence occurrence) {
        Optional<ReservationSpec> spec =
                Optional.of(reservation).filter(reader::sees).map(Reservation::spec);
        return new Timeline.Stay(
                Timeline.StayKind.RESERVATION,
                spec.isPresent() ? reservation.id(view.server().name()) : null,
                spec.flatMap(seen -> seen.settings().find(ReservationAttributes.NAME))
                        .orElse(null),
                spec.map(seen -> seen.owner().user()).orElse(null),
                occurrence.start(),
                occurrence.end(),
                cpus(reservation.timetable().placementOf(occurrence)));
    }

    private Timeline.Stay stay(Timeline.StayKind kind, Job job, long start, long walltimeFrom, Map<String, Long> cpus) {
        OptionalLong walltime = job.request().walltimeSeconds();
        Long end = walltime.isPresent() ? walltimeFrom + walltime.getAsLong() : null;
        return reader.sees(job)
                ? new Timeline.Stay(
                        kind,
                        JobIds.format(job, view.server().name()),
                        job.spec().name(),
                        job.spec().owner().user(),
                        start,
                        end,
                        cpus)
                : new Timeline.Stay(kind, null, null, null, start, end, cpus);
    }

    private Map<String, Long> cpus(Placement placement) {
        return placement.parts().stream()
                .filter(part -> lanes.containsKey(part.node()))
                .collect(Collectors.toMap(
                        Placement.Part::node,
                        part -> part.taken().amount(BuiltIn.NCPUS),
                        Long::sum,
                        LinkedHashMap::new));
    }

    private <T> List<T> atMost(int most, Stream<T> items) {
        List<T> found = items.limit(most + 1L).toList();
        cut |= found.size() > most;
        return found.subList(0, Math.min(most, found.size()));
    }
}
