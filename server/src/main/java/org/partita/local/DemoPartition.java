package org.partita.local;

import java.util.List;
import java.util.Map;
import org.partita.core.error.FatalException;
import org.partita.server.os.ProgramResult;

/**
 * A partition that the demo sets up.
 *
 * @param queues each queue's name, and the attributes that are specific to it
 */
record DemoPartition(String name, List<String> nodes, List<Map.Entry<String, String>> queues) {
    static final List<DemoPartition> ALL = List.of(
            new DemoPartition(
                    "quick",
                    List.of("quick1"),
                    List.of(Map.entry("debug", "resources_max.walltime=00:10:00,resources_default.walltime=00:01:00"))),
            new DemoPartition(
                    "bulk",
                    List.of("bulk1", "bulk2"),
                    List.of(
                            Map.entry("batch", "Priority=10,resources_default.walltime=01:00:00"),
                            Map.entry("urgent", "Priority=100,resources_max.ncpus=4"))));

    private static final int NCPUS = 4;
    private static final String MEM = "8gb";

    /** The demo adds its own nodes, so that it takes none from a cluster that is in use. */
    static NodeLayout layout() {
        List<LocalNode> nodes = ALL.stream()
                .flatMap(partition -> partition.nodes.stream())
                .map(node -> new LocalNode(node, NCPUS, MEM))
                .toList();
        return new NodeLayout(null, null, null, nodes);
    }

    /** Creates what is missing, and leaves what exists as it is. */
    void setUp(ClusterCommandRunner commands) {
        create(commands, "sched " + name, "partition=" + name + ",scheduling=true");
        for (Map.Entry<String, String> queue : queues) {
            create(
                    commands,
                    "queue " + queue.getKey(),
                    "queue_type=execution,enabled=true,started=true,partition=" + name + "," + queue.getValue());
        }
        for (String node : nodes) {
            if (!isInPartition(commands.run("qmgr", "-c", "list node " + node))) {
                commands.runAndPrint("qmgr", "-c", "set node " + node + " partition=" + name);
            }
        }
    }

    private void create(ClusterCommandRunner commands, String object, String attributes) {
        ProgramResult listing = commands.tryRun("qmgr", "-c", "list " + object);
        if (!listing.succeeded()) {
            commands.runAndPrint("qmgr", "-c", "create " + object + " " + attributes);
        } else if (isInPartition(listing.output())) {
            System.out.println("(" + object + " is there already)");
        } else {
            throw new FatalException(
                    "this cluster has a " + object + " of its own; run the demo with a new --home and --port 0");
        }
    }

    private boolean isInPartition(String listing) {
        return listing.lines().map(String::strip).anyMatch(("partition = " + name)::equals);
    }
}
