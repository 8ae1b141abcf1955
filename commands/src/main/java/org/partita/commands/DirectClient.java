package org.partita.commands;

import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.client.http.ClientCredential;
import org.partita.client.http.ConnectionPool;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.invocation.CommandCaller;
import org.partita.core.api.Api;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxFactory;

/** Reaches the server without an agent. It connects on first use, so that --help needs no cluster. */
final class DirectClient implements ApiClient {
    private final Map<String, String> environment;
    private final CommandCaller self;
    private final Runnable returnToAgent;
    private @Nullable ApiClient connected;
    private boolean failedBefore;

    /**
     * Creates a client that is not yet connected.
     *
     * @param returnToAgent makes the relay go back to the agent
     */
    DirectClient(Map<String, String> environment, CommandCaller self, Runnable returnToAgent) {
        this.environment = environment;
        this.self = self;
        this.returnToAgent = returnToAgent;
    }

    @Override
    public String serverName() {
        return PbsConf.find(environment).server();
    }

    @Override
    public boolean hasStandby() {
        return ServerEndpoint.allOf(PbsConf.find(environment)).size() > 1;
    }

    @Override
    public CompletableFuture<ApiResponse> sendAsync(ApiRequest request) {
        if (connected == null) {
            PbsConf conf = PbsConf.find(environment);
            Optional<ClientCredential> credential = credential(conf.home());
            if (credential.isEmpty()) {
                return failWithoutCredential(conf.home());
            }
            // Starting the HTTP client takes half a second. Checking the socket first saves that time when the server
            // is down.
            Optional<String> down = ServerEndpoint.isSecure(conf.url())
                    ? Optional.empty()
                    : new LocalSocket(conf.home().serverSocket()).whyUnreachable();
            if (down.isPresent()) {
                return CompletableFuture.failedFuture(new ServerUnreachableException(down.get()));
            }
            connected = new ConnectionPool(VertxFactory.create(), conf).clientFor(credential.get());
        }
        return connected.sendAsync(request);
    }

    private Optional<ClientCredential> credential(Home home) {
        String token = environment.getOrDefault(Api.TOKEN_VARIABLE, "").strip();
        if (!token.isEmpty()) {
            return Optional.of(ClientCredential.token(token));
        }
        return Files.isReadable(home.credentialFile())
                ? Optional.of(
                        ClientCredential.onBehalfOf(home.readCredential(), self.user(), self.groups(), home.hostName()))
                : Optional.empty();
    }

    /**
     * Without a credential, a command that retries can only succeed through the agent, so it returns to the agent once
     * that is back.
     */
    private CompletableFuture<ApiResponse> failWithoutCredential(Home home) {
        if (failedBefore && new LocalSocket(home.agentSocket()).whyUnreachable().isEmpty()) {
            returnToAgent.run();
        }
        failedBefore = true;
        return CompletableFuture.failedFuture(new ServerUnreachableException(
                "No agent answers at " + home.agentSocket() + ", and " + Api.TOKEN_VARIABLE + " is not set"));
    }
}
