package org.partita.server.power;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.PowerSavingSettings;
import org.partita.core.cluster.PowerState.Phase;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.restore.RestoredCopy;
import org.partita.core.wire.FromSched;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/**
 * Decides which nodes to power off and which to wake. Schedulers plan on powered-off nodes as on any others, so their
 * top jobs and the reservations say which nodes are needed.
 */
public final class PowerSaver implements WriterObserver {
    private final Writer writer;
    private final Supplier<List<FromSched.TopJob>> topJobs;
    private final PowerStateIndex index;
    private final PowerTransitions transitions;

    public PowerSaver(Writer writer, Supplier<List<FromSched.TopJob>> topJobs, PowerCommandRunner runner) {
        this.writer = writer;
        this.topJobs = topJobs;
        index = new PowerStateIndex(writer.serverIdentity().host());
        transitions = new PowerTransitions(writer, runner);
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        boolean isOn = writer.view().server().powerSavingSettings().isEnabled();
        for (CommittedChange change : changes) {
            if (change.change().isOf(ObjectKind.SERVER)) {
                index.markAllDirty(writer.view());
            }
            change.nodeName().map(Placement::momOf).ifPresent(index::markDirty);
            if (isOn) {
                change.nodesOfRun().map(Placement::momOf).forEach(index::resetIdleTime);
            }
        }
    }

    @Override
    public void onReloaded() {
        index.markAllDirty(writer.view());
    }

    /** Call this once a second. */
    public void tick() {
        index.update(writer.view(), writer.now());
        if (!RestoredCopy.isLive(writer.view().server().settings())) {
            return;
        }
        transitions.advance(index.inTransition());
        PowerSavingSettings saving = writer.view().server().powerSavingSettings();
        wake(saving);
        putToSleep(saving);
    }

    private void wake(PowerSavingSettings saving) {
        Set<String> due = new LinkedHashSet<>();
        if (!index.asleep().isEmpty()) {
            momsNeededWithin(saving.wakeSeconds())
                    .filter(index.asleep()::contains)
                    .forEach(due::add);
        }
        index.mustWake().stream().limit(PowerCommandRunner.MAX_CONCURRENT).forEach(due::add);
        long lacking = saving.minAwakeHosts() - index.awakeCount() - due.size();
        due.addAll(index.asleep().stream()
                .filter(mom -> !due.contains(mom))
                .limit(Math.max(0, Math.min(lacking, PowerCommandRunner.MAX_CONCURRENT)))
                .toList());
        due.stream().limit(transitions.freeSlots(Phase.WAKING)).forEach(mom -> transitions.begin(mom, Phase.WAKING));
    }

    private void putToSleep(PowerSavingSettings saving) {
        long spare = Math.min(index.awakeCount() - saving.minAwakeHosts(), transitions.freeSlots(Phase.FALLING_ASLEEP));
        if (spare <= 0
                || index.idleFor(saving.idleSeconds(), writer.now()).findAny().isEmpty()) {
            return;
        }
        // A node is powered off only if it has time to shut down and wake again before it is needed.
        Set<String> needed = momsNeededWithin(2 * saving.wakeSeconds()).collect(Collectors.toSet());
        index.idleFor(saving.idleSeconds(), writer.now())
                .filter(mom -> !needed.contains(mom))
                .limit(spare)
                .toList()
                .forEach(mom -> transitions.begin(mom, Phase.FALLING_ASLEEP));
    }

    private Stream<String> momsNeededWithin(long seconds) {
        long horizon = writer.now() + seconds;
        Stream<Placement> planned = topJobs.get().stream()
                .filter(top -> top.startsAt() != null && top.startsAt() <= horizon)
                .map(FromSched.TopJob::placement);
        Stream<Placement> reserved = writer.view().reservations().all().stream()
                .filter(Reservation::hasReservedNodes)
                .map(Reservation::timetable)
                .flatMap(times ->
                        times.between(writer.now(), horizon + 1).stream().map(times::placementOf));
        return Stream.concat(reserved, planned).flatMap(placement -> placement.moms().stream());
    }
}
