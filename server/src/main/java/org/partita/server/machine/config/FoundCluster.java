package org.partita.server.machine.config;

import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Gives an empty database its server, its default scheduler and the queue workq. Replies with the server. */
public record FoundCluster(String serverName) implements Command<Server> {
    private static final String FIRST_QUEUE = "workq";

    @Override
    public Server decide(Step step) {
        if (step.state().all(Kind.SERVER).isEmpty()) {
            Resources oneCpu = Resources.NONE.with(BuiltIn.NCPUS, new Count(1));
            Settings server = Settings.NONE
                    .with(Server.DEFAULT_QUEUE, FIRST_QUEUE)
                    .with(Server.RESOURCES_DEFAULT, oneCpu)
                    .with(Server.DEFAULT_CHUNK, oneCpu);
            Settings queue = Settings.NONE
                    .with(Queue.TYPE, "Execution")
                    .with(Queue.ENABLED, "True")
                    .with(Queue.STARTED, "True");
            Stream.of(
                            new Server(serverName, server),
                            new Sched(Sched.DEFAULT, Settings.NONE.with(Sched.SCHEDULING, "True")),
                            new Queue(FIRST_QUEUE, queue))
                    .forEach(object -> step.put(object, Action.CREATED, Entry.SERVER));
        }
        return step.state().server();
    }
}
