package org.partita.server.dashboard;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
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
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.dashboard.TimelineChart.Bar;
import org.partita.server.dashboard.TimelineChart.BarKind;
import org.partita.server.dashboard.TimelineChart.NodeRow;
import org.partita.server.http.JobViewer;
import org.partita.server.link.PublishedPlan;

/**
 * Builds the timeline chart from the read view and a scheduler's last published plan, so the scheduler does no work for
 * it.
 */
public final class TimelineChartBuilder {
    private static final int MAX_NODES = 200;
    private static final int MAX_BARS_PER_KIND = 2000;
    private static final Pattern CHUNK = Pattern.compile("\\(([^:)]+)(?:[^)]*?:ncpus=(\\d+))?");

    private final ClusterState view;
    private final Sched sched;
    private final JobVisibility visibility;
    private final long now;
    private final long until;
    private final Map<String, NodeRow> nodeRows = new LinkedHashMap<>();
    private boolean truncated;

    public TimelineChartBuilder(ClusterState view, Sched sched, JobViewer viewer, long now, long until) {
        this.view = view;
        this.sched = sched;
        visibility = viewer.visibilityIn(view);
        this.now = now;
        this.until = until;
    }

    public TimelineChart build(Optional<PublishedPlan> plan) {
        List<String> partitions = sched.partitions();
        for (Node node : truncate(MAX_NODES, view.nodes().filter(each -> partitions.contains(each.partition())))) {
            long cpus = node.available().amount(BuiltInResources.NCPUS);
            nodeRows.put(node.name(), new NodeRow(node.name(), cpus, node.isInService()));
        }
        List<FromSched.TopJob> topJobs = plan.stream()
                .flatMap(found -> found.topJobs().values().stream())
                .toList();
        List<Bar> bars = Stream.of(runningJobBars(), topJobs.stream().flatMap(this::topJobBar), reservationBars())
                .map(kind ->
                        kind.filter(bar -> bar.start() < until && !bar.cpus().isEmpty()))
                .flatMap(kind -> truncate(MAX_BARS_PER_KIND, kind).stream())
                .sorted(Comparator.comparingLong(Bar::start))
                .toList();
        int unplaced =
                (int) topJobs.stream().filter(top -> top.startsAt() == null).count();
        return new TimelineChart(now, until, List.copyOf(nodeRows.values()), bars, unplaced, truncated);
    }

    private Stream<Bar> runningJobBars() {
        return nodeRows.keySet().stream()
                .flatMap(node -> view.nodeLoad(node).jobs().stream())
                .distinct()
                .flatMap(id -> view.job(id).stream())
                .filter(job -> !job.isSuspended()
                        && view.reservations().ofQueue(job.queue()).isEmpty())
                .map(job -> {
                    Run run = job.activeRun().orElseThrow();
                    boolean guest = run.placement().borrowedParts().stream()
                            .anyMatch(part -> nodeRows.containsKey(part.node()));
                    BarKind kind = guest ? BarKind.GUEST : BarKind.RUNNING;
                    return bar(kind, job, run.startedAt(), run.endAfter(0), cpusByNode(run.placement()));
                });
    }

    /** The plan may be slightly older than the view, so the job may no longer be waiting. */
    private Stream<Bar> topJobBar(FromSched.TopJob top) {
        Long start = top.startsAt();
        if (start == null) {
            return Stream.empty();
        }
        Map<String, Long> cpus = CHUNK.matcher(top.execVnode())
                .results()
                .filter(chunk -> nodeRows.containsKey(chunk.group(1)))
                .collect(Collectors.toMap(
                        chunk -> chunk.group(1),
                        chunk -> chunk.group(2) == null ? 0 : Long.parseLong(chunk.group(2)),
                        Long::sum,
                        LinkedHashMap::new));
        return view.jobOrSubjob(top.job()).filter(Job::needsScheduling).stream().map(job -> {
            long secondsRun = job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
            return bar(BarKind.TOP_JOB, job, start, start - secondsRun, cpus);
        });
    }

    private Stream<Bar> reservationBars() {
        return view.reservations().all().stream()
                .filter(Reservation::hasReservedNodes)
                .flatMap(reservation -> reservation.timetable().between(now, until).stream()
                        .map(occurrence -> bar(reservation, occurrence)));
    }

    private Bar bar(Reservation reservation, Occurrence occurrence) {
        Optional<ReservationSpec> spec =
                Optional.of(reservation).filter(visibility::canSee).map(Reservation::spec);
        return new Bar(
                BarKind.RESERVATION,
                spec.isPresent() ? reservation.id(view.server().name()) : null,
                spec.flatMap(seen -> seen.settings().find(ReservationAttributes.NAME))
                        .orElse(null),
                spec.map(seen -> seen.owner().user()).orElse(null),
                occurrence.start(),
                occurrence.end(),
                cpusByNode(reservation.timetable().placementOf(occurrence)));
    }

    private Bar bar(BarKind kind, Job job, long start, long walltimeFrom, Map<String, Long> cpus) {
        OptionalLong walltime = job.request().walltimeSeconds();
        Long end = walltime.isPresent() ? walltimeFrom + walltime.getAsLong() : null;
        if (!visibility.canSee(job)) {
            return new Bar(kind, null, null, null, start, end, cpus);
        }
        String id = JobIds.format(job, view.server().name());
        return new Bar(kind, id, job.spec().name(), job.spec().owner().user(), start, end, cpus);
    }

    private Map<String, Long> cpusByNode(Placement placement) {
        return placement.parts().stream()
                .filter(part -> nodeRows.containsKey(part.node()))
                .collect(Collectors.toMap(
                        Placement.Part::node,
                        part -> part.taken().amount(BuiltInResources.NCPUS),
                        Long::sum,
                        LinkedHashMap::new));
    }

    private <T> List<T> truncate(int max, Stream<T> items) {
        List<T> found = items.limit(max + 1L).toList();
        truncated |= found.size() > max;
        return found.subList(0, Math.min(max, found.size()));
    }
}
