package org.partita.server.local;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.api.Health;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.json.Json;

/** Asks a cluster whether it can run jobs. */
final class Readiness {
    private static final int TIMEOUT_MILLIS = 2000;

    private final Setup setup;

    Readiness(Setup setup) {
        this.setup = setup;
    }

    /** What is not ready yet, leaving schedulers aside. */
    Optional<String> lack() {
        return lack(setup.nodes());
    }

    /** What keeps commands from working. */
    Optional<String> lackForCommands() {
        return lack(List.of());
    }

    private Optional<String> lack(List<LocalNode> nodes) {
        Health health = health().orElse(null);
        Home home = setup.conf().home();
        if (health == null) {
            return Optional.of("the server does not answer");
        }
        if (!health.writable()) {
            return Optional.of("the server cannot reach its database");
        }
        if (health.nodesUp() < nodes.size()
                || !nodes.stream().allMatch(node -> DaemonLock.isHeld(home.momLock(node.name())))) {
            return Optional.of(health.nodesUp() + " of " + nodes.size() + " moms are connected");
        }
        return accepts(home.agentSocket()) ? Optional.empty() : Optional.of("the agent takes no connections");
    }

    boolean hasAllSchedulers() {
        return health().filter(health -> health.schedulersMissing() == 0).isPresent();
    }

    private Optional<Health> health() {
        try {
            HttpURLConnection request = (HttpURLConnection)
                    setup.conf().url().resolve(Api.HEALTH).toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout(TIMEOUT_MILLIS);
            request.setReadTimeout(TIMEOUT_MILLIS);
            boolean well = request.getResponseCode() == HttpURLConnection.HTTP_OK;
            try (InputStream body = well ? request.getInputStream() : request.getErrorStream()) {
                return body == null ? Optional.empty() : Optional.of(Json.MAPPER.readValue(body, Health.class));
            }
        } catch (IOException notYet) {
            return Optional.empty();
        }
    }

    private static boolean accepts(Path socket) {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            return channel.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
