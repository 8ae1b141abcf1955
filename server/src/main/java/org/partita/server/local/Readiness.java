package org.partita.server.local;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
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
    private @Nullable Enquirer server;
    private String silence = "";

    Readiness(Setup setup) {
        this.setup = setup;
        home = setup.home();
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
        return health().isPresent() ? Optional.empty() : Optional.of(silence);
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
            return Optional.of("the server cannot reach its database");
        }
        int connected = setup.membership() == null
                ? health.nodesUp()
                : ask(Api.OWN_HOST, HostInfo.class)
                        .map(host -> host.nodes().size())
                        .orElse(0);
        if (connected < nodes.size()
                || !nodes.stream().allMatch(node -> DaemonLock.isHeld(home.momLock(node.name())))) {
            return Optional.of(connected + " of " + nodes.size() + " moms are connected");
        }
        return accepts(home.agentSocket()) ? Optional.empty() : Optional.of("the agent takes no connections");
    }

    private Optional<Health> health() {
        return ask(Api.HEALTH, Health.class);
    }

    private <T> Optional<T> ask(String path, Class<T> type) {
        try {
            Enquirer.Answer answer = server().ask("GET", path, home.readCredential());
            if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new Fatal(answer.why());
            }
            return Optional.of(answer.as(type));
        } catch (IOException notYet) {
            silence = "the server does not answer at " + setup.conf().url() + " (" + notYet.getMessage() + ")";
            return Optional.empty();
        }
    }

    /** A new head node has its ca.pem only once the server has written it. */
    private Enquirer server() throws IOException {
        if (server == null) {
            Optional<String> ca = setup.membership() == null
                    ? Optional.empty()
                    : Optional.of(
                            Disk.read(home.caFile()).orElseThrow(() -> new IOException(home.caFile() + " is missing")));
            server = new Enquirer(setup.conf().url(), ca, PATIENCE);
        }
        return server;
    }

    private static boolean accepts(Path socket) {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            return channel.isConnected();
        } catch (IOException notYet) {
            return false;
        }
    }
}
