package org.partita.tests.ensemble;

import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.LongSupplier;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.sched.daemon.Scheduler;
import org.partita.sched.daemon.Time;
import org.partita.server.link.SchedLinks;

/** The real scheduler in the place of its process. */
final class Seat {
    private final Scheduler scheduler;
    private final Wire<FromSched, ToSched> wire;

    Seat(String name, LongSupplier clock, SchedLinks server) {
        wire = new Wire<>(FromSched.class, ToSched.class, this::receive);
        scheduler = new Scheduler(name, wire::sendUp, timeOf(clock), (source, alarm, done) -> {
            throw new AssertionError("no program is configured");
        });
        server.accept(wire.serverEnd());
        scheduler.upload(new FromSched.Upload(List.of(), List.of(), null));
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
                return Duration.ofSeconds(clock.getAsLong());
            }
        };
    }
}
