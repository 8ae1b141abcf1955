package org.partita.server.status;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.cluster.Power;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Load;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;

/** Works out the attributes that pbsnodes shows. */
final class NodeStatus {
    /** One entry for each CPU is PBS's form; a node that claims more CPUs than this does not get a longer list. */
    private static final int MOST_CPUS_LISTED = 4096;

    private NodeStatus() {}

    static Settings of(ClusterState view, Node node) {
        Hardware hardware = node.hardware();
        Settings settings = node.settings()
                .with(Node.MOM, Placement.momOf(node.name()))
                .with(Node.VERSION, new Text(hardware == null ? "unavailable" : hardware.version()))
                .with(Node.NTYPE, "PBS")
                .with(Node.STATE, new Text(state(view, node)))
                .with(Node.JOBS, new TextList(cpusInUse(view, node)))
                .with(
                        Node.RESERVATIONS,
                        new TextList(view.reservations()
                                .holding(node)
                                .map(reservation -> reservation.id(view.server().name()))
                                .toList()))
                .with(Node.LENT_TO, new TextList(borrowers(view, node)))
                .with(Node.RESOURCES_AVAILABLE, node.available())
                .with(Node.RESOURCES_ASSIGNED, assigned(view, node))
                .with(Node.CHANGED_AT, new Count(node.changedAt()));
        if (settings.has(Node.OFFLINE_BY) && !settings.has(Node.COMMENT)) {
            settings =
                    settings.with(Node.COMMENT, new Text(OfflineMarks.on(node).text()));
        }
        String away = node.stopped() && !node.power().sleeps()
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

    private static @Nullable String powerComment(Power power) {
        return switch (power.phase()) {
            case AWAKE -> power.fault();
            case WAKING -> "waking";
            case ASLEEP -> null;
            case FALLING_ASLEEP -> "falling asleep";
        };
    }

    private static Settings withHardware(Settings others, Hardware hardware) {
        Settings settings = others.with(Node.PCPUS, new Count(hardware.pcpus()));
        if (hardware.equipment().cores() > 0) {
            settings = settings.with(
                            Node.SOCKETS, new Count(hardware.equipment().sockets()))
                    .with(Node.CORES, new Count(hardware.equipment().cores()));
        }
        return hardware.containment().isEmpty()
                ? settings
                : settings.with(Node.CONTAINMENT, new Text(hardware.containment()));
    }

    private static String state(ClusterState view, Node node) {
        StringJoiner states = new StringJoiner(",").setEmptyValue(Node.FREE);
        if (node.power().sleeps()) {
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
        Load load = view.nodeLoad(node.name());
        if (view.reservations().runningOn(node).anyMatch(reservation -> keepsOthersOff(reservation, node))) {
            states.add("resv-exclusive");
        }
        if (load.isExclusive() || view.hostLoad(node.host()).isExclusive()) {
            states.add("job-exclusive");
        } else if (!load.isIdle()
                && load.assigned().amount(BuiltIn.NCPUS) >= node.available().amount(BuiltIn.NCPUS)) {
            states.add("job-busy");
        }
        return states.toString();
    }

    private static boolean keepsOthersOff(Reservation reservation, Node node) {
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
            Resources share =
                    view.reservations().share(reservation.queue(), node.name()).orElseThrow();
            Resources ofItsJobs = view.heldOn(node.name(), reservation.queue()).only(share::has);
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
                    .mapToLong(part -> part.taken().amount(BuiltIn.NCPUS))
                    .sum();
            String id = JobIds.format(job.id(), view.server().name());
            for (int i = 0; i < Math.min(Math.max(1, cpus), MOST_CPUS_LISTED); i++) {
                entries.add(id + "/" + entries.size());
            }
        }
        return entries;
    }

    /** Every resource that the node offers for use, with sizes in kilobytes. */
    private static Resources assigned(ClusterState view, Node node) {
        Resources offered = view.catalog().filter(node.available(), ResourceDef::isConsumedOnNodes);
        Resources inUse = view.catalog().filter(inUse(view, node), ResourceDef::isConsumedOnNodes);
        return Resources.NONE.plus(offered, 0).plus(inUse).inKilobytes();
    }
}
