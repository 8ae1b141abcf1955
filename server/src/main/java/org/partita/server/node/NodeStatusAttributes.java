package org.partita.server.node;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.cluster.PowerState;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.state.NodeLoad;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;

/** Computes the node attributes that pbsnodes shows. */
public final class NodeStatusAttributes {
    /**
     * As in PBS, the jobs attribute has one entry for each CPU. This caps a job's entries on a node that claims a huge
     * number of CPUs.
     */
    private static final int MAX_CPUS_LISTED = 4096;

    private NodeStatusAttributes() {}

    public static Settings of(ClusterState view, Node node) {
        NodeHardware hardware = node.hardware();
        List<String> reservations = view.reservations()
                .onNode(node)
                .map(reservation -> reservation.id(view.server().name()))
                .toList();
        Settings settings = node.settings()
                .with(Node.MOM, Placement.momOf(node.name()))
                .with(Node.VERSION, new Text(hardware == null ? "unavailable" : hardware.version()))
                .with(Node.NTYPE, "PBS")
                .with(Node.STATE, new Text(state(view, node)))
                .with(Node.JOBS, cpusInUse(view, node))
                .with(Node.RESERVATIONS, reservations)
                .with(Node.LENT_TO, borrowers(view, node))
                .with(Node.RESOURCES_AVAILABLE, node.available())
                .with(Node.RESOURCES_ASSIGNED, assigned(view, node))
                .with(Node.CHANGED_AT, node.changedAt());
        if (settings.has(Node.OFFLINE_BY) && !settings.has(Node.COMMENT)) {
            settings =
                    settings.with(Node.COMMENT, new Text(OfflineReasons.on(node).text()));
        }
        String away = node.stopped() && !node.power().isAsleep()
                ? "its mom was stopped, and its jobs run on"
                : powerComment(node.power());
        List<String> remarks = Stream.concat(
                        Stream.of(away, node.isOverloaded() ? node.advice().busy() : null)
                                .filter(Objects::nonNull),
                        node.advice().refused().stream())
                .toList();
        if (!remarks.isEmpty()) {
            settings = settings.with(
                    Node.COMMENT,
                    new Text(settings.find(Node.COMMENT).map(own -> own + "; ").orElse("")
                            + String.join("; ", remarks)));
        }
        return hardware == null ? settings : withHardware(settings, hardware);
    }

    private static @Nullable String powerComment(PowerState powerState) {
        return switch (powerState.phase()) {
            case AWAKE -> powerState.fault();
            case WAKING -> "waking";
            case ASLEEP -> null;
            case FALLING_ASLEEP -> "falling asleep";
        };
    }

    private static Settings withHardware(Settings others, NodeHardware hardware) {
        Settings settings = others.with(Node.PCPUS, hardware.pcpus());
        NodeHardware.DeviceCounts devices = hardware.equipment();
        if (devices.cores() > 0) {
            settings = settings.with(Node.SOCKETS, devices.sockets()).with(Node.CORES, devices.cores());
        }
        return hardware.containment().isEmpty()
                ? settings
                : settings.with(Node.CONTAINMENT, new Text(hardware.containment()));
    }

    private static String state(ClusterState view, Node node) {
        StringJoiner states = new StringJoiner(",").setEmptyValue(Node.FREE);
        if (node.power().isAsleep()) {
            states.add("sleep");
        } else if (!node.up()) {
            states.add(node.hardware() == null ? "state-unknown,down" : "down");
        }
        if (node.isOffline()) {
            states.add(Node.OFFLINE);
        }
        if (node.isOverloaded()) {
            states.add("busy");
        }
        NodeLoad load = view.nodeLoad(node.name());
        if (view.reservations().runningOn(node).anyMatch(reservation -> isExclusive(reservation, node))) {
            states.add("resv-exclusive");
        }
        if (load.isExclusive() || view.hostLoad(node.host()).isExclusive()) {
            states.add("job-exclusive");
        } else if (!load.isIdle()
                && load.assigned().amount(BuiltInResources.NCPUS)
                        >= node.available().amount(BuiltInResources.NCPUS)) {
            states.add("job-busy");
        }
        return states.toString();
    }

    private static boolean isExclusive(Reservation reservation, Node node) {
        return NodeFit.exclusion(
                        node.settings().get(Node.SHARING), reservation.request().place())
                != Placement.Exclusion.NONE;
    }

    private static List<String> borrowers(ClusterState view, Node node) {
        return view.jobsOn(node.name()).stream()
                .filter(job -> job.activeRun().orElseThrow().placement().borrows(node.name()))
                .map(job -> view.queueOf(job).partition())
                .distinct()
                .toList();
    }

    /** As in PBS, a running reservation counts in full, whatever its jobs use of it. */
    private static Resources inUse(ClusterState view, Node node) {
        Resources inUse = view.nodeLoad(node.name()).assigned();
        for (Reservation reservation : view.reservations().runningOn(node).toList()) {
            Resources share = view.reservations()
                    .reservedOnNode(reservation.queue(), node.name())
                    .orElseThrow();
            Resources ofItsJobs =
                    view.assignedToQueueOn(node.name(), reservation.queue()).filter(share::has);
            inUse = inUse.plus(share).plus(ofItsJobs, -1);
        }
        return inUse;
    }

    private static List<String> cpusInUse(ClusterState view, Node node) {
        List<String> entries = new ArrayList<>();
        for (Job job : view.jobsOn(node.name())) {
            if (job.isSuspended()) {
                continue;
            }
            long cpus = job.activeRun().orElseThrow().placement().parts().stream()
                    .filter(part -> part.node().equals(node.name()))
                    .mapToLong(part -> part.taken().amount(BuiltInResources.NCPUS))
                    .sum();
            String id = JobIds.format(job.id(), view.server().name());
            for (int i = 0; i < Math.min(Math.max(1, cpus), MAX_CPUS_LISTED); i++) {
                entries.add(id + "/" + entries.size());
            }
        }
        return entries;
    }

    /** Returns the assigned amount of every consumable resource that the node offers, with sizes in kilobytes. */
    private static Resources assigned(ClusterState view, Node node) {
        Resources offered = view.catalog().filter(node.available(), ResourceDef::isConsumedOnNodes);
        Resources inUse = view.catalog().filter(inUse(view, node), ResourceDef::isConsumedOnNodes);
        return Resources.NONE.plus(offered, 0).plus(inUse).inKilobytes();
    }
}
