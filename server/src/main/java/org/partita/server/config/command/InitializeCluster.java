package org.partita.server.config.command;

import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Actor;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Creates the server object, the default scheduler and the queue workq in an empty database. Replies with the server.
 */
public record InitializeCluster(String serverName) implements StateCommand<Server> {
    private static final String FIRST_QUEUE = "workq";

    @Override
    public Server decide(Transaction transaction) {
        if (transaction.state().all(ObjectKind.SERVER).isEmpty()) {
            Resources oneCpu = Resources.NONE.with(BuiltInResources.NCPUS, new IntegerValue(1));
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
                    .forEach(object -> transaction.put(object, ChangeAction.CREATED, Actor.SERVER));
        }
        return transaction.state().server();
    }
}
