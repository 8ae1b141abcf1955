package org.partita.tests.simulation;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.RunId;
import org.partita.core.link.EpochFence;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.run.Mom;

/** A simulated node that runs the real mom on top of fake shepherds. */
public final class SimulatedNode implements SimulatedDaemon, Timers {
    private static final long IMMEDIATE_BELOW_MILLIS = 100;

    public final FakeShepherds shepherds;

    final String node;
    private final LongSupplier elapsed;
    private final FakeTimers timers = new FakeTimers();
    private Mom mom;
    private EpochFence epochFence;
    private InMemoryLink<FromMom, ToMom> link;
    private long clockOffset;
    private int boots;
    private NodeHardware.DeviceCounts deviceCounts = NodeHardware.DeviceCounts.NONE;

    SimulatedNode(String node, LongSupplier elapsed) {
        this.node = node;
        this.elapsed = elapsed;
        shepherds = new FakeShepherds(elapsed, this::epochSeconds);
        startMom();
    }

    @Override
    public void connect(SimulatedServer instance) {
        link = new InMemoryLink<>(FromMom.class, ToMom.class, this::receive, epochFence);
        instance.accept(link, instance.assembly.kernel.moms()::accept);
        mom.connected();
    }

    @Override
    public InMemoryLink<FromMom, ToMom> link() {
        return link;
    }

    @Override
    public void crash() {
        link.closeDaemonEnd();
        timers.cancelAll();
        shepherds.momDied();
        startMom();
    }

    /**
     * Stops the mom as SIGTERM does. The mom is gone once the server has answered, and {@link #crash} starts a new one.
     */
    public void stopMom() {
        mom.announceStop();
    }

    void reboot(Predicate<RunId> isLost) {
        boots++;
        shepherds.reboot(isLost);
        crash();
    }

    /** Makes the mom forget every run while its link stays up, which in production only a bug could cause. */
    void forgetRuns() {
        shepherds.reboot(run -> true);
        timers.cancelAll();
        startMom();
    }

    void stepClock(long seconds) {
        clockOffset += seconds;
    }

    /** Advances the node's jobs and timers. Call it once a second. */
    void tick() {
        shepherds.tick();
        runDueEvents();
    }

    void exit(RunId run, int status) {
        shepherds.exit(run, status);
        runDueEvents();
    }

    @Override
    public long epochSeconds() {
        return elapsed.getAsLong() + clockOffset;
    }

    @Override
    public TimerHandle schedule(Duration delay, Runnable task) {
        long seconds = delay.toMillis() < IMMEDIATE_BELOW_MILLIS ? 0 : Math.max(1, delay.toSeconds());
        return timers.scheduleAt(Duration.ofSeconds(elapsed.getAsLong() + seconds), task);
    }

    /** Makes the mom detect this number of GPUs from now on. */
    public void setDetectedGpus(int count) {
        deviceCounts = new NodeHardware.DeviceCounts(0, 0, count);
        mom.hardwareChanged(hardware());
    }

    public void advise(NodeHardware.Advice advice) {
        mom.hardwareChanged(hardware().with(advice));
    }

    private NodeHardware hardware() {
        return ModelFixtures.hardware(node).withIncarnation("boot " + boots).with(deviceCounts, List.of());
    }

    private void startMom() {
        epochFence = EpochFence.forClient();
        mom = new Mom(node, hardware(), shepherds, this, message -> link.sendToServer(message));
        mom.recover();
    }

    private void receive(ToMom order) {
        if (order instanceof ToMom.Quit) {
            link.closeDaemonEnd();
        }
        mom.received(order);
        runDueEvents();
    }

    private void runDueEvents() {
        timers.advanceTo(Duration.ofSeconds(elapsed.getAsLong()));
        for (Optional<RunId> left = shepherds.nextExitedShepherd();
                left.isPresent();
                left = shepherds.nextExitedShepherd()) {
            mom.shepherdExited(left.get());
        }
    }
}
