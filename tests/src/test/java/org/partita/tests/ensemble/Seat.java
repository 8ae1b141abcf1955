package org.partita.tests.ensemble;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongSupplier;
import org.partita.core.cluster.Sched;
import org.partita.core.link.Epoch;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.sched.daemon.Scheduler;
import org.partita.sched.daemon.Time;

/** The real scheduler in the place of its process. */
final class Seat implements Daemon {
    private final Sched sched;
    private final Time time;
    private Scheduler scheduler;
    private Epoch epoch;
    private Wire<FromSched, ToSched> wire;

    Seat(Sched sched, LongSupplier clock, LongSupplier elapsed) {
        this.sched = sched;
        time = timeOf(clock, elapsed);
        begin();
    }

    @Override
    public void dial(Head head) {
        if (wire != null) {
            scheduler.disconnected();
        }
        wire = new Wire<>(FromSched.class, ToSched.class, scheduler::received, epoch);
        head.accept(wire, head.schedLinks::accept);
        scheduler.connected();
    }

    @Override
    public Wire<FromSched, ToSched> wire() {
        return wire;
    }

    @Override
    public void crash() {
        wire.hangUp();
        begin();
    }

    void act() {
        if (wire.isOpen()) {
            scheduler.act(() -> false);
        }
    }

    private void begin() {
        epoch = Epoch.following();
        scheduler = new Scheduler(sched.name(), this::send, time, (source, alarm, done) -> {
            throw new AssertionError("no program is configured");
        });
        if (!sched.isDeputy()) {
            scheduler.upload(new FromSched.Upload(List.of(), List.of(), null));
        }
    }

    private void send(FromSched message) {
        if (wire != null) {
            wire.sendUp(message);
        }
    }

    private static Time timeOf(LongSupplier clock, LongSupplier elapsed) {
        return new Time() {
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
                // Each reading takes a microsecond, so that a pass has a length.
                return Duration.ofSeconds(elapsed.getAsLong()).plusNanos(1000 * readings++);
            }
        };
    }
}
