package org.partita.server.config;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.home.Version;
import org.partita.core.job.Placement;
import org.partita.core.policy.SchedPrivImport;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.state.JobTotals;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.server.http.AttributeJsonWriter;
import org.partita.server.node.NodeStatusAttributes;
import org.partita.server.state.ServerIdentity;

/**
 * Writes a configuration object as JSON, with its settings, its defaults and the attributes that the server computes.
 */
public final class ConfigObjectWriter {
    private final ServerIdentity serverIdentity;
    private final Predicate<String> schedIsConnected;

    public ConfigObjectWriter(ServerIdentity serverIdentity, Predicate<String> schedIsConnected) {
        this.serverIdentity = serverIdentity;
        this.schedIsConnected = schedIsConnected;
    }

    /**
     * Writes one object.
     *
     * @param onlySettings whether to leave out every attribute that was not explicitly set
     */
    public void write(JsonGenerator json, JobVisibility reader, ConfigObject object, boolean onlySettings)
            throws IOException {
        ClusterState view = reader.state();
        Settings shown = reader.redact(object, onlySettings ? settings(view, object) : withComputed(view, object));
        json.writeStartObject();
        json.writeStringField("name", object.name());
        AttributeJsonWriter out =
                new AttributeJsonWriter(json, view.catalog(), reader.role(), each -> !onlySettings || shown.has(each));
        for (Attribute<?> attribute : object.kind().table().all()) {
            out.write(
                    attribute, attribute.shape().isByResource() ? shown.resources(attribute) : shown.value(attribute));
        }
        out.finish();
        json.writeEndObject();
    }

    /** The server shows two of the default scheduler's attributes as its own. */
    private static Settings settings(ClusterState view, ConfigObject object) {
        if (!(object instanceof Server)) {
            // offline_by comes from hooks and is not a setting.
            return object instanceof Node ? object.settings().without(Node.OFFLINE_BY) : object.settings();
        }
        Settings sched = view.defaultSched().settings();
        return object.settings()
                .with(Server.SCHEDULING, new BooleanValue(sched.get(Sched.SCHEDULING)))
                .with(Server.SCHEDULER_ITERATION, sched.get(Sched.ITERATION));
    }

    private Settings withComputed(ClusterState view, ConfigObject object) {
        Settings settings = settings(view, object);
        if (object instanceof Server) {
            return withJobTotals(withLoans(view, Partition.DEFAULT, settings), view.serverTotals())
                    .with(Server.STATE, view.scheds().anyMatch(Sched::isScheduling) ? "Active" : "Idle")
                    .with(Server.HOST, serverIdentity.host())
                    .with(Server.VERSION, Version.FULL);
        }
        if (object instanceof Queue) {
            return withJobTotals(settings, view.queueTotals(object.name()));
        }
        if (object instanceof Node node) {
            return NodeStatusAttributes.of(view, node);
        }
        if (object instanceof Hook hook) {
            return settings.with(Hook.PROGRAM, hook.programSummary());
        }
        if (object instanceof Sched sched) {
            Settings shown = withImportStatus(settings, sched)
                    .with(Sched.HOST, settings.find(Sched.HOST).orElse(serverIdentity.host()))
                    .with(Sched.PARTITIONS, sched.partitions())
                    .with(
                            Sched.LOG,
                            new Text(sched.logDirectory(serverIdentity.home()).toString()))
                    .with(Sched.STATE, schedIsConnected.test(sched.name()) ? "idle" : "down");
            return sched.isAutomatic()
                    ? shown.with(Sched.DEPUTY_OF, sched.fairshareTreeName()).with(Sched.QUEUES, sched.splitQueues())
                    : shown.with(
                            Sched.PRIV,
                            new Text(sched.privDirectory(serverIdentity.home()).toString()));
        }
        return object instanceof Partition partition ? ofPartition(view, partition) : settings;
    }

    private static Settings withImportStatus(Settings settings, Sched sched) {
        SchedPrivImport last = sched.lastImport();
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
        Settings settings = withJobTotals(
                        withLoans(view, name, partition.settings()),
                        JobTotals.sum(queues.stream().map(view::queueTotals).toList()))
                .with(Partition.QUEUES, queues)
                .with(Partition.NODES, nodes.stream().map(Node::name).toList())
                .with(Partition.RESOURCES_AVAILABLE, offered);
        return view.schedOf(name)
                .map(sched -> settings.with(Partition.SCHEDULER, sched.name()))
                .orElse(settings);
    }

    private static Settings withLoans(ClusterState view, String partition, Settings settings) {
        List<String> borrowed = view.loans().guests().stream()
                .filter(guest -> view.queueOf(guest).partition().equals(partition))
                .flatMap(guest -> guest.activeRun().orElseThrow().placement().borrowedParts().stream())
                .map(Placement.Part::node)
                .distinct()
                .sorted()
                .toList();
        return settings.with(
                        LendingSettings.LENT_NODES, List.copyOf(view.loans().nodesLentBy(partition)))
                .with(LendingSettings.BORROWED_NODES, borrowed);
    }

    /** The server, queues and partitions share the declarations of these attributes. */
    private static Settings withJobTotals(Settings settings, JobTotals jobTotals) {
        String counts = "Transit:0 Queued:%s Held:%s Waiting:%s Running:%s Exiting:%s Begun:%s "
                .formatted(
                        jobTotals.inState('Q'),
                        jobTotals.inState('H'),
                        jobTotals.inState('W'),
                        jobTotals.inState('R') + jobTotals.inState('S'),
                        jobTotals.inState('E'),
                        jobTotals.inState('B'));
        return settings.with(Server.TOTAL_JOBS, jobTotals.total())
                .with(Server.STATE_COUNT, counts)
                .with(Server.RESOURCES_ASSIGNED, jobTotals.assigned());
    }
}
