package org.partita.commands.relay;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.command.Command;
import org.partita.commands.command.Execution;
import org.partita.commands.invocation.Caller;

/** Runs the command that a relay names. */
public final class Dispatcher {
    private final Map<String, Command> commands = new TreeMap<>();

    public Dispatcher(List<Command> all) {
        all.forEach(command -> commands.put(command.syntax().name(), command));
    }

    /**
     * Takes the command's first step on this thread.
     *
     * @param threads where its later steps and its signal handlers run
     */
    public void run(RelayLink link, Start start, Caller caller, Client server, Executor threads) {
        Command command = commands.get(start.name());
        if (command == null) {
            var unused = link.fail(start.name() + ": run this through a link named for a command: "
                    + String.join(", ", commands.keySet()));
            return;
        }
        RelayedInvocation invocation = new RelayedInvocation(link, start, caller, threads);
        var status = new Execution(command, invocation, new Announcing(server, invocation), threads).start();
        var unusedExit = status.thenCompose(link::exit);
        var unusedCancel = link.closed().thenRun(() -> status.cancel(false));
    }

    /** Keeps the relay from running a command twice that may have changed something. */
    private record Announcing(Client server, RelayedInvocation invocation) implements Client {
        @Override
        public String serverName() {
            return server.serverName();
        }

        @Override
        public boolean hasStandby() {
            return server.hasStandby();
        }

        @Override
        public CompletableFuture<Response> start(Request request) {
            if (!request.method().equals("GET")) {
                invocation.announceChange();
            }
            return server.start(request);
        }
    }
}
