package org.partita.server.status;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.home.Version;
import org.partita.core.job.Placement;
import org.partita.core.policy.LastImport;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Tally;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.server.machine.Site;

/** Writes a configured object as JSON: what was set, its defaults, and what the server works out. */
public final class ObjectStatus {
    private final Site site;
    private final Predicate<String> schedIsConnected;

    public ObjectStatus(Site site, Predicate<String> schedIsConnected) {
        this.site = site;
        this.schedIsConnected = schedIsConnected;
    }

    /**
     * Writes one object.
     *
     * @param onlySettings leave out everything that nobody set
     */
    public void write(JsonGenerator json, JobVisibility reader, Configured object, boolean onlySettings)
            throws IOException {
        ClusterState view = reader.state();
        Settings shown = reader.shown(object, onlySettings ? settings(view, object) : withComputed(view, object));
        json.writeStartObject();
        json.writeStringField("name", object.name());
        AttributeWriter out =
                new AttributeWriter(json, view.catalog(), reader.role(), each -> !onlySettings || shown.has(each));
        for (Attribute<?> attribute : object.kind().table().all()) {
            if (attribute.shape().isByResource()) {
                out.resources(attribute, shown.resources(attribute));
            } else {
                out.value(attribute, shown.value(attribute));
            }
        }
        out.finish();
        json.writeEndObject();
    }

    /** The server shows two of the default scheduler's attributes as its own. */
    private static Settings settings(ClusterState view, Configured object) {
        if (!(object instanceof Server)) {
            // What hooks have found is nobody's setting.
            return object instanceof Node ? object.settings().without(Node.OFFLINE_BY) : object.settings();
        }
        Settings sched = view.defaultSched().settings();
        return object.settings()
                .with(Server.SCHEDULING, new Flag(sched.get(Sched.SCHEDULING)))
                .with(Server.SCHEDULER_ITERATION, new Count(sched.get(Sched.ITERATION)));
    }

    private Settings withComputed(ClusterState view, Configured object) {
        Settings settings = settings(view, object);
        if (object instanceof Server) {
            return withTally(withLoans(view, Partition.DEFAULT, settings), view.serverTally())
                    .with(Server.STATE, view.scheds().anyMatch(Sched::isScheduling) ? "Active" : "Idle")
                    .with(Server.HOST, site.host())
                    .with(Server.VERSION, Version.FULL);
        }
        if (object instanceof Queue) {
            return withTally(settings, view.queueTally(object.name()));
        }
        if (object instanceof Node node) {
            return NodeStatus.of(view, node);
        }
        if (object instanceof Hook hook) {
            return settings.with(Hook.PROGRAM, hook.programSummary());
        }
        if (object instanceof Sched sched) {
            Settings shown = withImport(settings, sched)
                    .with(Sched.HOST, settings.find(Sched.HOST).orElse(site.host()))
                    .with(Sched.PARTITIONS, new TextList(sched.partitions()))
                    .with(Sched.LOG, new Text(sched.logDirectory(site.home()).toString()))
                    .with(Sched.STATE, schedIsConnected.test(sched.name()) ? "idle" : "down");
            return sched.isDeputy()
                    ? shown.with(Sched.DEPUTY_OF, sched.tree()).with(Sched.QUEUES, new TextList(sched.splitQueues()))
                    : shown.with(
                            Sched.PRIV,
                            new Text(sched.privDirectory(site.home()).toString()));
        }
        return object instanceof Partition partition ? ofPartition(view, partition) : settings;
    }

    private static Settings withImport(Settings settings, Sched sched) {
        LastImport last = sched.lastImport();
        Settings warned = last.warnings().isEmpty()
                ? settings
                : settings.with(Sched.IMPORT_WARNINGS, new Text(String.join("; ", last.warnings())));
        return sched.comment()
                .map(comment -> warned.with(Sched.COMMENT, new Text(comment)))
                .orElse(warned);
    }

    private static Settings ofPartition(ClusterState view, Partition partition) {
        String name = partition.name();
        List<String> queues = view.queues()
                .filter(queue -> queue.partition().equals(name))
                .map(Queue::name)
                .toList();
        List<Node> nodes =
                view.nodes().filter(node -> node.partition().equals(name)).toList();
        Resources offered = nodes.stream()
                .map(node -> view.catalog().filter(node.available(), ResourceDef::isConsumedOnNodes))
                .reduce(Resources.NONE, Resources::plus);
        Settings settings = withTally(
                        withLoans(view, name, partition.settings()),
                        Tally.of(queues.stream().map(view::queueTally).toList()))
                .with(Partition.QUEUES, new TextList(queues))
                .with(
                        Partition.NODES,
                        new TextList(nodes.stream().map(Node::name).toList()))
                .with(Partition.RESOURCES_AVAILABLE, offered);
        return view.schedOf(name)
                .map(sched -> settings.with(Partition.SCHEDULER, sched.name()))
                .orElse(settings);
    }

    private static Settings withLoans(ClusterState view, String partition, Settings settings) {
        List<String> borrowed = view.loans().guests().stream()
                .filter(guest -> view.queueOf(guest).partition().equals(partition))
                .flatMap(guest -> guest.activeRun().orElseThrow().placement().borrowed().stream())
                .map(Placement.Part::node)
                .distinct()
                .sorted()
                .toList();
        return settings.with(
                        Lending.LENT_NODES,
                        new TextList(List.copyOf(view.loans().nodesLentBy(partition))))
                .with(Lending.BORROWED_NODES, new TextList(borrowed));
    }

    /** The server, queues and partitions share these declarations. */
    private static Settings withTally(Settings settings, Tally tally) {
        String counts = "Transit:0 Queued:%s Held:%s Waiting:%s Running:%s Exiting:%s Begun:%s "
                .formatted(
                        tally.inState('Q'),
                        tally.inState('H'),
                        tally.inState('W'),
                        tally.inState('R') + tally.inState('S'),
                        tally.inState('E'),
                        tally.inState('B'));
        return settings.with(Server.TOTAL_JOBS, new Count(tally.total()))
                .with(Server.STATE_COUNT, counts)
                .with(Server.RESOURCES_ASSIGNED, tally.assigned());
    }
}
