package org.partita.tests.ensemble;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongSupplier;
import org.partita.core.cluster.Sched;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.sched.daemon.Scheduler;
import org.partita.sched.daemon.Time;
import org.partita.server.link.SchedLinks;

/** The real scheduler in the place of its process. */
final class Seat {
    private final Scheduler scheduler;
    private final Wire<FromSched, ToSched> wire;

    Seat(Sched sched, LongSupplier clock, SchedLinks server) {
        wire = new Wire<>(FromSched.class, ToSched.class, this::receive);
        scheduler = new Scheduler(sched.name(), wire::sendUp, timeOf(clock), (source, alarm, done) -> {
            throw new AssertionError("no program is configured");
        });
        server.accept(wire.serverEnd());
        if (!sched.isDeputy()) {
            scheduler.upload(new FromSched.Upload(List.of(), List.of(), null));
        }
        scheduler.connected();
    }

    Wire<FromSched, ToSched> wire() {
        return wire;
    }

    void act() {
        if (wire.isOpen()) {
            scheduler.act(() -> false);
        }
    }

    private void receive(ToSched message) {
        scheduler.received(message);
    }

    private static Time timeOf(LongSupplier clock) {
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
                return Duration.ofSeconds(clock.getAsLong()).plusNanos(1000 * readings++);
            }
        };
    }
}
