package org.partita.server;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.server.alert.Alerts;
import org.partita.server.link.SchedLinks;
import org.partita.server.writer.Writer;

/** The cluster's state as metrics. */
final class Gauges {
    private Gauges() {}

    static void register(MeterRegistry metrics, Writer writer, SchedLinks scheds, Alerts alerts) {
        for (AlertKind kind : AlertKind.values()) {
            Gauge.builder(
                            "partita.alerts",
                            () -> alerts.inForce().stream()
                                    .filter(alert -> alert.kind() == kind)
                                    .mapToInt(Alert::count)
                                    .sum())
                    .tag("kind", kind.name())
                    .register(metrics);
        }
        for (char state : "QHWRSEB".toCharArray()) {
            Gauge.builder("partita.jobs", () -> writer.view().serverTally().inState(state))
                    .tag("state", String.valueOf(state))
                    .register(metrics);
        }
        for (boolean up : List.of(true, false)) {
            String state = up ? "up" : "down";
            Gauge.builder(
                            "partita.nodes",
                            () -> writer.view()
                                    .nodes()
                                    .filter(node -> !node.power().sleeps() && node.up() == up)
                                    .count())
                    .tag("state", state)
                    .register(metrics);
            Gauge.builder(
                            "partita.schedulers",
                            () -> writer.view()
                                    .scheds()
                                    .filter(sched -> scheds.isConnected(sched.name()) == up)
                                    .count())
                    .tag("state", state)
                    .register(metrics);
        }
        Gauge.builder(
                        "partita.nodes",
                        () -> writer.view()
                                .nodes()
                                .filter(node -> node.power().sleeps())
                                .count())
                .tag("state", "asleep")
                .register(metrics);
        Gauge.builder("partita.writable", () -> writer.isWritable() ? 1 : 0).register(metrics);
    }
}
