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
import org.partita.core.limit.Family;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.Catalog;

/** Turns reservations into spans. */
final class Occurrences {
    private final List<Span> running = new ArrayList<>();
    private final List<Span> toCome = new ArrayList<>();

    Occurrences(
            Catalog catalog,
            Fleet fleet,
            Function<Reservation, List<Pool>> poolsOf,
            Function<Job, List<Allowance.Draw>> drawsOf,
            List<Reservation> reservations) {
        for (Reservation reservation : reservations) {
            Timetable timetable = reservation.timetable();
            List<Claims> byPlacement =
                    timetable.placements().stream().map(fleet::claimsOfReserved).toList();
            List<Allowance.Draw> draws = reservation.countedAs().map(drawsOf).orElse(List.of()).stream()
                    .filter(draw -> draw.allowance().quota().family() == Family.RUN)
                    .toList();
            Set<Integer> filled = new HashSet<>();
            for (Occurrence occurrence : timetable.occurrences()) {
                if (filled.add(occurrence.placement())) {
                    Claims claims = byPlacement.get(occurrence.placement());
                    poolsOf.apply(reservation)
                            .forEach(pool -> claims.onPool(pool, PoolFit.pooled(catalog, reservation, occurrence)));
                    draws.forEach(claims::onAllowance);
                }
                boolean begun = reservation.isRunning() && occurrence.equals(timetable.first());
                Window window = begun
                        ? Window.fromNowUntil(occurrence.end())
                        : new Window(occurrence.start(), occurrence.end());
                (begun ? running : toCome)
                        .add(new Span(reservation.number(), window, true, byPlacement.get(occurrence.placement())));
            }
        }
        toCome.removeIf(span -> span.claims().byTrack().isEmpty());
    }

    /** They count like running jobs. */
    List<Span> running() {
        return running;
    }

    /** Fixes the others on their tracks, which must be empty, and returns them. */
    List<Span> fixThoseToCome() {
        Map<Track, List<ReservedSteps.Hold>> byTrack = new HashMap<>();
        for (Span span : toCome) {
            span.claims()
                    .byTrack()
                    .forEach((track, amounts) -> byTrack.computeIfAbsent(track, absent -> new ArrayList<>())
                            .add(new ReservedSteps.Hold(span.job(), span.window(), amounts)));
        }
        byTrack.forEach(Track::reserve);
        return toCome;
    }
}
