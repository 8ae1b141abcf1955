package org.partita.server.admin;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.server.alert.AlertMonitor;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.ReadView;

/** Exposes the cluster's state as metrics. */
public final class ClusterGauges {
    private ClusterGauges() {}

    public static void register(
            MeterRegistry metrics, ReadView readView, SchedLinks scheds, AlertMonitor alertMonitor) {
        for (AlertKind kind : AlertKind.values()) {
            Gauge.builder(
                            "partita.alerts",
                            () -> alertMonitor.activeAlerts().stream()
                                    .filter(alert -> alert.kind() == kind)
                                    .mapToInt(Alert::count)
                                    .sum())
                    .tag("kind", kind.name())
                    .register(metrics);
        }
        for (char state : "QHWRSEB".toCharArray()) {
            Gauge.builder("partita.jobs", () -> readView.view().serverTotals().inState(state))
                    .tag("state", String.valueOf(state))
                    .register(metrics);
        }
        for (boolean up : List.of(true, false)) {
            String state = up ? "up" : "down";
            Gauge.builder(
                            "partita.nodes",
                            () -> readView.view()
                                    .nodes()
                                    .filter(node -> !node.power().isAsleep() && node.up() == up)
                                    .count())
                    .tag("state", state)
                    .register(metrics);
            Gauge.builder(
                            "partita.schedulers",
                            () -> readView.view()
                                    .scheds()
                                    .filter(sched -> scheds.isConnected(sched.name()) == up)
                                    .count())
                    .tag("state", state)
                    .register(metrics);
        }
        Gauge.builder(
                        "partita.nodes",
                        () -> readView.view()
                                .nodes()
                                .filter(node -> node.power().isAsleep())
                                .count())
                .tag("state", "asleep")
                .register(metrics);
        Gauge.builder("partita.writable", () -> readView.isWritable() ? 1 : 0).register(metrics);
    }
}
