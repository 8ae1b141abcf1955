package org.partita.server.report;

import java.util.EnumMap;
import java.util.Map;
import org.partita.core.cluster.Node;

/** What became of some nodes' hours, and of their CPU-hours. Each hour of either kind is counted once. */
final class TimeSpent {
    private final Map<Node.Condition, Double> hours = new EnumMap<>(Node.Condition.class);
    private final Map<Node.Condition, Double> unusedCpuHours = new EnumMap<>(Node.Condition.class);
    private double unknownHours;
    private double busyCpuHours;

    /** The sums for a time during all of which a server ran, or none did. */
    static final class Piece {
        private final Map<Node.Condition, Double> hours = new EnumMap<>(Node.Condition.class);
        private final Map<Node.Condition, Double> installed = new EnumMap<>(Node.Condition.class);
        private final Map<Node.Condition, Double> busy = new EnumMap<>(Node.Condition.class);

        void installed(Node.Condition condition, double nodeHours, double cpuHours) {
            hours.put(condition, nodeHours);
            installed.put(condition, cpuHours);
        }

        void busy(double cpuHours) {
            busy.merge(Node.Condition.UP, cpuHours, Double::sum);
        }

        /** For a part of all the busy hours. */
        void busyWhile(Node.Condition condition, double cpuHours) {
            busy.put(condition, cpuHours);
            busy(-cpuHours);
        }
    }

    /** While no server ran, nobody knew whether a node was still up, and no job could start on it. */
    void add(Piece piece, boolean served) {
        piece.installed.forEach((condition, cpuHours) -> {
            // qrun -H can give a node more work than it has CPUs.
            double busy = Math.max(0, Math.min(cpuHours, piece.busy.getOrDefault(condition, 0.0)));
            double nodeHours = piece.hours.getOrDefault(condition, 0.0);
            boolean known = served || condition != Node.Condition.UP;
            busyCpuHours += busy;
            unusedCpuHours.merge(known ? condition : Node.Condition.DOWN, cpuHours - busy, Double::sum);
            if (known) {
                hours.merge(condition, nodeHours, Double::sum);
            } else {
                unknownHours += nodeHours;
            }
        });
    }

    double hours(Node.Condition condition) {
        return hours.getOrDefault(condition, 0.0);
    }

    double unknownHours() {
        return unknownHours;
    }

    double hours() {
        return unknownHours
                + hours.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    double busyCpuHours() {
        return busyCpuHours;
    }

    double unusedCpuHours(Node.Condition condition) {
        return unusedCpuHours.getOrDefault(condition, 0.0);
    }

    double cpuHours() {
        return busyCpuHours
                + unusedCpuHours.values().stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
    }
}
