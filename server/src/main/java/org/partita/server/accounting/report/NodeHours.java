package org.partita.server.accounting.report;

import java.util.EnumMap;
import java.util.Map;
import org.partita.core.cluster.Node;

/** The node-hours and CPU-hours of some nodes, by state. Each hour is counted exactly once. */
final class NodeHours {
    private final Map<Node.Condition, Double> hours = new EnumMap<>(Node.Condition.class);
    private final Map<Node.Condition, Double> unusedCpuHours = new EnumMap<>(Node.Condition.class);
    private double unknownHours;
    private double busyCpuHours;

    /** The sums for an interval in which a server ran either throughout or not at all. */
    static final class Segment {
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

        /** Attributes some of the busy hours that were already added to a time when the node was in this condition. */
        void moveBusyTo(Node.Condition condition, double cpuHours) {
            busy.put(condition, cpuHours);
            busy(-cpuHours);
        }
    }

    /**
     * While no server ran, it is unknown whether an up node stayed up, and no job could start on it. Its hours then
     * count as unknown, and its unused CPU-hours as down.
     */
    void add(Segment segment, boolean serverRan) {
        segment.installed.forEach((condition, cpuHours) -> {
            // qrun -H can give a node more work than it has CPUs.
            double busy = Math.max(0, Math.min(cpuHours, segment.busy.getOrDefault(condition, 0.0)));
            double nodeHours = segment.hours.getOrDefault(condition, 0.0);
            boolean known = serverRan || condition != Node.Condition.UP;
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

    private double hours() {
        return unknownHours + sum(hours);
    }

    /** Returns the percentage of the CPU-hours that were busy. */
    double load() {
        return 100 * busyCpuHours / cpuHours();
    }

    /** Returns the percentage of the node-hours in which the nodes were up. */
    double uptime() {
        return 100 * hours(Node.Condition.UP) / hours();
    }

    double busyCpuHours() {
        return busyCpuHours;
    }

    double unusedCpuHours(Node.Condition condition) {
        return unusedCpuHours.getOrDefault(condition, 0.0);
    }

    double cpuHours() {
        return busyCpuHours + sum(unusedCpuHours);
    }

    private static double sum(Map<?, Double> amounts) {
        return amounts.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
