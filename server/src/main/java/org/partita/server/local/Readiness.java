package org.partita.server.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.Health;
import org.partita.core.api.HostInfo;
import org.partita.core.error.Fatal;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.server.process.Disk;

/** Asks a cluster whether it can run jobs on this host's nodes. */
final class Readiness {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Setup setup;
    private final Home home;
    private final Map<URI, Enquirer> servers = new HashMap<>();
    private URI active;
    private String silence = "";

    Readiness(Setup setup) {
        this.setup = setup;
        home = setup.home();
        active = setup.conf().url();
    }

    /** What is not ready yet, leaving schedulers aside. It fails if the server disowns this host. */
    Optional<String> lack() {
        return lack(setup.nodes());
    }

    /** What keeps commands from working. */
    Optional<String> lackForCommands() {
        return lack(List.of());
    }

    /** What keeps this host from talking to the server. */
    Optional<String> lackOfServer() {
        return ask(setup.conf().url(), Api.HEALTH, Health.class).isPresent() ? Optional.empty() : Optional.of(silence);
    }

    boolean hasAllSchedulers() {
        return health().filter(health -> health.schedulersMissing() == 0).isPresent();
    }

    private Optional<String> lack(List<LocalNode> nodes) {
        Health health = health().orElse(null);
        if (health == null) {
            return Optional.of(silence);
        }
        if (!health.writable()) {
            return Optional.of(
                    health.standby()
                            ? "the server stands by, and the active one does not answer"
                            : "the server cannot reach its database");
        }
        int connected = setup.membership() == null
                ? health.nodesUp()
                : ask(active, Api.OWN_HOST, HostInfo.class)
                        .map(host -> host.nodes().size())
                        .orElse(0);
        if (connected < nodes.size()
                || !nodes.stream().allMatch(node -> DaemonLock.isHeld(home.momLock(node.name())))) {
            return Optional.of(connected + " of " + nodes.size() + " moms are connected");
        }
        return accepts(home.agentSocket()) ? Optional.empty() : Optional.of("the agent takes no connections");
    }

    /** That of the active server, if there is one. */
    private Optional<Health> health() {
        Optional<Health> found = Optional.empty();
        for (URI url : Stream.concat(Stream.of(active, setup.conf().url()), setup.failover().stream())
                .distinct()
                .toList()) {
            Optional<Health> health = ask(url, Api.HEALTH, Health.class);
            if (health.filter(Health::writable).isPresent()) {
                active = url;
                return health;
            }
            found = found.or(() -> health);
        }
        return found;
    }

    private <T> Optional<T> ask(URI url, String path, Class<T> type) {
        try {
            Enquirer.Answer answer = server(url).ask("GET", path, home.readCredential());
            if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new Fatal(answer.why());
            }
            return Optional.of(answer.as(type));
        } catch (IOException notYet) {
            silence = "the server does not answer at " + url + " (" + notYet.getMessage() + ")";
            return Optional.empty();
        }
    }

    /** A new head node has its ca.pem only once the server has written it. */
    private Enquirer server(URI url) throws IOException {
        if (!servers.containsKey(url)) {
            Optional<String> ca = setup.membership() == null
                    ? Optional.empty()
                    : Optional.of(
                            Disk.read(home.caFile()).orElseThrow(() -> new IOException(home.caFile() + " is missing")));
            servers.put(url, new Enquirer(url, ca, PATIENCE));
        }
        return requireNonNull(servers.get(url));
    }

    private static boolean accepts(Path socket) {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            return channel.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
