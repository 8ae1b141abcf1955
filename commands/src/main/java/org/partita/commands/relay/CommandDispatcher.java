package org.partita.commands.relay;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandRunner;
import org.partita.commands.invocation.CommandCaller;

/** Runs the command that a relay names. */
public final class CommandDispatcher {
    private final Map<String, CliCommand> commands = new TreeMap<>();

    public CommandDispatcher(List<CliCommand> all) {
        all.forEach(command -> commands.put(command.syntax().name(), command));
    }

    /**
     * Runs the command's first step on this thread.
     *
     * @param threads runs its later steps and its signal handlers
     */
    public void run(RelayLink link, StartFrame startFrame, CommandCaller caller, ApiClient server, Executor threads) {
        CliCommand command = commands.get(startFrame.name());
        if (command == null) {
            var unused = link.fail(startFrame.name() + ": run this through a link named for a command: "
                    + String.join(", ", commands.keySet()));
            return;
        }
        RelayedInvocation invocation = new RelayedInvocation(link, startFrame, caller, threads);
        var status =
                new CommandRunner(command, invocation, new ChangeAnnouncingClient(server, invocation), threads).start();
        var unusedExit = status.thenCompose(link::exit);
        var unusedCancel = link.closed().thenRun(() -> status.cancel(false));
    }

    /**
     * Tells the relay before each request that is not a GET, so that the relay does not rerun a command that may have
     * changed something.
     */
    private record ChangeAnnouncingClient(ApiClient server, RelayedInvocation invocation) implements ApiClient {
        @Override
        public String serverName() {
            return server.serverName();
        }

        @Override
        public boolean hasStandby() {
            return server.hasStandby();
        }

        @Override
        public CompletableFuture<ApiResponse> sendAsync(ApiRequest request) {
            if (!request.method().equals("GET")) {
                invocation.announceChange();
            }
            return server.sendAsync(request);
        }
    }
}
