package org.partita.tests.simulation;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongSupplier;
import org.partita.core.cluster.Sched;
import org.partita.core.link.EpochFence;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.sched.daemon.SchedulerClock;
import org.partita.sched.daemon.SchedulerLoop;

/** Runs the real scheduler logic in the test's thread, in place of a pbs_sched process. */
final class InProcessScheduler implements SimulatedDaemon {
    private final Sched sched;
    private final SchedulerClock schedulerClock;
    private SchedulerLoop schedulerLoop;
    private EpochFence epochFence;
    private InMemoryLink<FromSched, ToSched> link;

    InProcessScheduler(Sched sched, LongSupplier clock, LongSupplier elapsed) {
        this.sched = sched;
        schedulerClock = clockOf(clock, elapsed);
        startScheduler();
    }

    @Override
    public void connect(SimulatedServer instance) {
        if (link != null) {
            schedulerLoop.disconnected();
        }
        link = new InMemoryLink<>(FromSched.class, ToSched.class, schedulerLoop::received, epochFence);
        instance.accept(link, instance.assembly.kernel.scheds()::accept);
        schedulerLoop.connected();
    }

    @Override
    public InMemoryLink<FromSched, ToSched> link() {
        return link;
    }

    @Override
    public void crash() {
        link.closeDaemonEnd();
        startScheduler();
    }

    void step() {
        if (link.isOpen()) {
            schedulerLoop.runDueWork(() -> false);
        }
    }

    private void startScheduler() {
        epochFence = EpochFence.forClient();
        schedulerLoop = new SchedulerLoop(sched.name(), this::send, schedulerClock, (source, alarm, done) -> {
            throw new AssertionError("no program is configured");
        });
        if (!sched.isAutomatic()) {
            schedulerLoop.upload(new FromSched.PolicyUpload(List.of(), List.of(), null));
        }
    }

    private void send(FromSched message) {
        if (link != null) {
            link.sendToServer(message);
        }
    }

    private static SchedulerClock clockOf(LongSupplier clock, LongSupplier elapsed) {
        return new SchedulerClock() {
            private long readings;

            @Override
            public long epochSecond() {
                return clock.getAsLong();
            }

            @Override
            public ZoneId zone() {
                return ZoneOffset.UTC;
            }

            @Override
            public Duration elapsed() {
                // Each reading advances the clock by a microsecond, so that a pass has a nonzero duration.
                return Duration.ofSeconds(elapsed.getAsLong()).plusNanos(1000 * readings++);
            }
        };
    }
}
