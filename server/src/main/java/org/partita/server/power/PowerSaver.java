package org.partita.server.power;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Power;
import org.partita.core.cluster.PowerSaving;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.wire.FromSched;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/**
 * Decides which nodes sleep and which wake. Schedulers plan on sleeping nodes as on any others, so what is needed
 * follows from their top jobs and from the reservations.
 */
public final class PowerSaver implements Observer {
    private final Writer writer;
    private final Supplier<List<FromSched.TopJob>> topJobs;
    private final Roster roster;
    private final Transits transits;

    public PowerSaver(Writer writer, Supplier<List<FromSched.TopJob>> topJobs, Switches switches) {
        this.writer = writer;
        this.topJobs = topJobs;
        roster = new Roster(writer.site().host());
        transits = new Transits(writer, switches);
    }

    @Override
    public void committed(List<Committed> changes) {
        boolean isOn = writer.view().server().powerSaving().isOn();
        for (Committed change : changes) {
            if (change.change().isOf(Kind.SERVER)) {
                roster.touchAll(writer.view());
            }
            change.nodeName().map(Placement::momOf).ifPresent(roster::touch);
            if (isOn) {
                change.nodesOfRun().map(Placement::momOf).forEach(roster::use);
            }
        }
    }

    @Override
    public void reloaded() {
        roster.touchAll(writer.view());
    }

    /** Call it once a second. */
    public void tick() {
        roster.update(writer.view(), writer.now());
        if (!RestoredCopy.isLive(writer.view().server().settings())) {
            return;
        }
        transits.follow(roster.moving());
        PowerSaving saving = writer.view().server().powerSaving();
        wake(saving);
        putToSleep(saving);
    }

    private void wake(PowerSaving saving) {
        Set<String> due = new LinkedHashSet<>();
        if (!roster.asleep().isEmpty()) {
            neededWithin(saving.wakeSeconds()).filter(roster.asleep()::contains).forEach(due::add);
        }
        due.addAll(roster.overslept().stream().limit(Switches.MOST_AT_ONCE).toList());
        long lacking = saving.leastAwake() - roster.awakeCount() - due.size();
        due.addAll(roster.asleep().stream()
                .filter(mom -> !due.contains(mom))
                .limit(Math.max(0, Math.min(lacking, Switches.MOST_AT_ONCE)))
                .toList());
        due.stream().limit(transits.room(Power.Phase.WAKING)).forEach(mom -> transits.begin(mom, Power.Phase.WAKING));
    }

    private void putToSleep(PowerSaving saving) {
        long spare = Math.min(roster.awakeCount() - saving.leastAwake(), transits.room(Power.Phase.FALLING_ASLEEP));
        if (spare <= 0
                || roster.idleFor(saving.idleSeconds(), writer.now()).findAny().isEmpty()) {
            return;
        }
        // It must have the time to fall asleep and to wake again.
        Set<String> needed = neededWithin(2 * saving.wakeSeconds()).collect(Collectors.toSet());
        roster.idleFor(saving.idleSeconds(), writer.now())
                .filter(mom -> !needed.contains(mom))
                .limit(spare)
                .toList()
                .forEach(mom -> transits.begin(mom, Power.Phase.FALLING_ASLEEP));
    }

    private Stream<String> neededWithin(long seconds) {
        long horizon = writer.now() + seconds;
        Stream<Placement> planned = topJobs.get().stream()
                .filter(top -> top.startsAt() != null && top.startsAt() <= horizon)
                .map(FromSched.TopJob::placement);
        Stream<Placement> reserved = writer.view().reservations().all().stream()
                .filter(Reservation::holdsNodes)
                .map(Reservation::timetable)
                .flatMap(times ->
                        times.between(writer.now(), horizon + 1).stream().map(times::placementOf));
        return Stream.concat(reserved, planned).flatMap(placement -> placement.moms().stream());
    }
}
