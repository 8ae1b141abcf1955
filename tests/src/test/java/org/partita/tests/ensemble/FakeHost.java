package org.partita.tests.ensemble;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.partita.core.cluster.Hardware;
import org.partita.core.fixture.Build;
import org.partita.core.job.RunId;
import org.partita.core.link.Epoch;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.run.Mom;
import org.partita.mom.run.Timers;

/** A node with the real mom over fake shepherds. */
final class FakeHost implements Daemon, Timers {
    private static final long AT_ONCE_MILLIS = 100;

    final FakeShepherds shepherds;

    final String node;
    private final LongSupplier elapsed;
    private final NavigableMap<Long, Deque<Runnable>> timers = new TreeMap<>();
    private Mom mom;
    private Epoch epoch;
    private Wire<FromMom, ToMom> wire;
    private long stepped;
    private int boots;
    private Hardware.Equipment equipment = Hardware.Equipment.NONE;

    FakeHost(String node, LongSupplier elapsed) {
        this.node = node;
        this.elapsed = elapsed;
        shepherds = new FakeShepherds(elapsed, this::epochSeconds);
        startMom();
    }

    @Override
    public void dial(Head head) {
        wire = new Wire<>(FromMom.class, ToMom.class, this::obey, epoch);
        head.accept(wire, head.momLinks::accept);
        mom.connected();
    }

    @Override
    public Wire<FromMom, ToMom> wire() {
        return wire;
    }

    @Override
    public void crash() {
        wire.hangUp();
        timers.clear();
        shepherds.momDied();
        startMom();
    }

    /** As SIGTERM does. The mom is gone once the server has answered, and a crash brings a new one. */
    void stopMom() {
        mom.announceStop();
    }

    void reboot(Predicate<RunId> isLost) {
        boots++;
        shepherds.reboot(isLost);
        crash();
    }

    /** The mom forgets every run while its link stays up, as only a bug could make it. */
    void loseTrack() {
        shepherds.reboot(run -> true);
        timers.clear();
        startMom();
    }

    void stepClock(long seconds) {
        stepped += seconds;
    }

    /** Call it once a second. */
    void work() {
        shepherds.tick();
        catchUp();
    }

    void exit(RunId run, int status) {
        shepherds.exit(run, status);
        catchUp();
    }

    @Override
    public long epochSeconds() {
        return elapsed.getAsLong() + stepped;
    }

    @Override
    public void after(Duration delay, Runnable task) {
        long seconds = delay.toMillis() < AT_ONCE_MILLIS ? 0 : Math.max(1, delay.toSeconds());
        timers.computeIfAbsent(elapsed.getAsLong() + seconds, due -> new ArrayDeque<>())
                .add(task);
    }

    /** The mom finds that it has these now. */
    void findGpus(int count) {
        equipment = new Hardware.Equipment(0, 0, count);
        mom.hardwareChanged(hardware());
    }

    void advise(Hardware.Advice advice) {
        mom.hardwareChanged(hardware().with(advice));
    }

    private Hardware hardware() {
        return Build.hardware(node).inLife("boot " + boots).with(equipment, List.of());
    }

    private void startMom() {
        epoch = Epoch.following();
        mom = new Mom(node, hardware(), shepherds, this, message -> wire.sendUp(message));
        mom.recover();
    }

    private void obey(ToMom order) {
        if (order instanceof ToMom.Quit) {
            wire.hangUp();
        }
        mom.received(order);
        catchUp();
    }

    private void catchUp() {
        while (!timers.isEmpty() && timers.firstKey() <= elapsed.getAsLong()) {
            timers.pollFirstEntry().getValue().forEach(Runnable::run);
        }
        for (Optional<RunId> left = shepherds.nextDeparture(); left.isPresent(); left = shepherds.nextDeparture()) {
            mom.shepherdLeft(left.get());
        }
    }
}
