package org.partita.commands;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.client.Connections;
import org.partita.commands.client.Credential;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.client.Unreachable;
import org.partita.commands.invocation.Caller;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Loops;
import org.partita.core.link.Way;

/** Reaches the server with no agent. It sets nothing up until it is used, so that --help needs no cluster. */
final class DirectClient implements Client {
    private final Map<String, String> environment;
    private final Caller self;
    private final Runnable handOver;
    private @Nullable Client connected;
    private boolean failedBefore;

    /** Running handOver makes the relay go back to the agent. */
    DirectClient(Map<String, String> environment, Caller self, Runnable handOver) {
        this.environment = environment;
        this.self = self;
        this.handOver = handOver;
    }

    @Override
    public String serverName() {
        return PbsConf.find(environment).server();
    }

    @Override
    public boolean hasStandby() {
        return Way.toAll(PbsConf.find(environment)).size() > 1;
    }

    @Override
    public CompletableFuture<Response> start(Request request) {
        if (connected == null) {
            PbsConf conf = PbsConf.find(environment);
            Optional<Credential> credential = credential(conf.home());
            if (credential.isEmpty()) {
                return withoutCredential(conf.home());
            }
            try {
                // Starting the HTTP client takes half a second, which a server that is down need not cost.
                if (Way.to(conf.url(), conf.home()) instanceof Way.Socket socket) {
                    requireListener(socket.file());
                }
            } catch (IOException e) {
                return CompletableFuture.failedFuture(new Unreachable(String.valueOf(e.getMessage())));
            }
            connected = new Connections(Loops.create(), conf).as(credential.get());
        }
        return connected.start(request);
    }

    private Optional<Credential> credential(Home home) {
        String token = environment.getOrDefault(Api.TOKEN_VARIABLE, "").strip();
        if (!token.isEmpty()) {
            return Optional.of(Credential.token(token));
        }
        return Files.isReadable(home.credentialFile())
                ? Optional.of(Credential.vouching(
                        home.readCredential(), new Caller(self.user(), self.groups(), home.hostName())))
                : Optional.empty();
    }

    /** A command that keeps trying can get through only when the agent is back. */
    private CompletableFuture<Response> withoutCredential(Home home) {
        if (failedBefore && hasAgent(home)) {
            handOver.run();
        }
        failedBefore = true;
        return CompletableFuture.failedFuture(new Unreachable(
                "No agent answers at " + home.agentSocket() + ", and " + Api.TOKEN_VARIABLE + " is not set"));
    }

    private static void requireListener(Path socket) throws IOException {
        try (SocketChannel probe = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            // A blocking connect would hang on a listener that is frozen.
            probe.configureBlocking(false);
            probe.connect(UnixDomainSocketAddress.of(socket));
        }
    }

    private static boolean hasAgent(Home home) {
        try {
            requireListener(home.agentSocket());
            return true;
        } catch (IOException none) {
            return false;
        }
    }
}
