package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.partita.core.fit.PoolFit;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.ResourceCatalog;

/** Turns the occurrences of reservations into spans for the timeline. */
final class ReservationSpans {
    private final List<TimelineSpan> running = new ArrayList<>();
    private final List<TimelineSpan> upcoming = new ArrayList<>();

    ReservationSpans(
            ResourceCatalog catalog,
            NodeIndex nodeIndex,
            Function<Reservation, List<ResourcePool>> poolsOf,
            Function<Job, List<TrackedRunLimit.LimitUse>> limitUsesOf,
            List<Reservation> reservations) {
        for (Reservation reservation : reservations) {
            ReservationTimetable timetable = reservation.timetable();
            List<ResourceClaims> byPlacement = timetable.placements().stream()
                    .map(nodeIndex::reservationClaims)
                    .toList();
            List<TrackedRunLimit.LimitUse> limitUses =
                    reservation.asJobForLimits().map(limitUsesOf).orElse(List.of()).stream()
                            .filter(limitUse -> limitUse.limit().quota().family() == LimitKind.RUN)
                            .toList();
            Set<Integer> filled = new HashSet<>();
            for (Occurrence occurrence : timetable.occurrences()) {
                if (filled.add(occurrence.placement())) {
                    ResourceClaims claims = byPlacement.get(occurrence.placement());
                    poolsOf.apply(reservation)
                            .forEach(pool -> claims.addPool(pool, PoolFit.pooled(catalog, reservation, occurrence)));
                    limitUses.forEach(claims::addLimitUse);
                }
                boolean begun = reservation.isRunning() && occurrence.equals(timetable.first());
                TimeWindow window = begun
                        ? TimeWindow.fromNowUntil(occurrence.end())
                        : new TimeWindow(occurrence.start(), occurrence.end());
                (begun ? running : upcoming)
                        .add(new TimelineSpan(
                                reservation.number(), window, true, byPlacement.get(occurrence.placement())));
            }
        }
        upcoming.removeIf(span -> span.claims().byProfile().isEmpty());
    }

    /** Returns the spans of the running occurrences, which are counted like running jobs. */
    List<TimelineSpan> running() {
        return running;
    }

    /**
     * Registers the future occurrences on their capacity profiles, which must still be empty, and returns their spans.
     */
    List<TimelineSpan> registerUpcoming() {
        Map<CapacityProfile, List<ReservationSegmentTree.OccurrenceClaim>> byProfile = new HashMap<>();
        for (TimelineSpan span : upcoming) {
            span.claims()
                    .byProfile()
                    .forEach((profile, amounts) -> byProfile
                            .computeIfAbsent(profile, absent -> new ArrayList<>())
                            .add(new ReservationSegmentTree.OccurrenceClaim(span.job(), span.window(), amounts)));
        }
        byProfile.forEach(CapacityProfile::setReservations);
        return upcoming;
    }
}
