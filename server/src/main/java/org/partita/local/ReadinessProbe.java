package org.partita.local;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.api.HealthStatus;
import org.partita.core.api.HostInfo;
import org.partita.core.error.FatalException;
import org.partita.core.home.DaemonLock;
import org.partita.core.home.Home;
import org.partita.core.link.LocalSocket;
import org.partita.server.os.SafeFiles;

/** Asks a cluster whether it can run jobs on this host's nodes. */
final class ReadinessProbe {
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);

    private final HomeSettings settings;
    private final Home home;
    private final Map<URI, BlockingHttpClient> clients = new HashMap<>();
    private URI active;
    private String lastConnectError = "";

    ReadinessProbe(HomeSettings settings) {
        this.settings = settings;
        home = settings.home();
        active = settings.conf().url();
    }

    /** Returns what is not ready yet, apart from schedulers. Fails if the server rejects this host's credential. */
    Optional<String> whyNotReady() {
        return whyNotReady(settings.nodes());
    }

    Optional<String> whyCommandsNotReady() {
        return whyNotReady(List.of());
    }

    Optional<String> whyServerUnreachable() {
        return fetch(settings.conf().url(), Api.HEALTH, HealthStatus.class).isPresent()
                ? Optional.empty()
                : Optional.of(lastConnectError);
    }

    boolean hasAllSchedulers() {
        return health().filter(healthStatus -> healthStatus.schedulersMissing() == 0)
                .isPresent();
    }

    private Optional<String> whyNotReady(List<LocalNode> nodes) {
        HealthStatus healthStatus = health().orElse(null);
        if (healthStatus == null) {
            return Optional.of(lastConnectError);
        }
        if (!healthStatus.writable()) {
            return Optional.of(
                    healthStatus.standby()
                            ? "the server stands by, and the active one does not answer"
                            : "the server cannot reach its database");
        }
        int connected = settings.membership() == null
                ? healthStatus.nodesUp()
                : fetch(active, Api.OWN_HOST, HostInfo.class)
                        .map(host -> host.nodes().size())
                        .orElse(0);
        if (connected < nodes.size()
                || !nodes.stream().allMatch(node -> DaemonLock.isHeld(home.momLock(node.name())))) {
            return Optional.of(connected + " of " + nodes.size() + " moms are connected");
        }
        return new LocalSocket(home.agentSocket()).whyUnreachable().map(why -> "the agent takes no connections");
    }

    /** Returns the active server's health, or else that of the first server that answers. */
    private Optional<HealthStatus> health() {
        Optional<HealthStatus> found = Optional.empty();
        for (URI url : Stream.concat(Stream.of(active, settings.conf().url()), settings.failover().stream())
                .distinct()
                .toList()) {
            Optional<HealthStatus> health = fetch(url, Api.HEALTH, HealthStatus.class);
            if (health.filter(HealthStatus::writable).isPresent()) {
                active = url;
                return health;
            }
            found = found.or(() -> health);
        }
        return found;
    }

    private <T> Optional<T> fetch(URI url, String path, Class<T> type) {
        try {
            BlockingHttpClient.Response response = clientFor(url).send("GET", path, home.readCredential());
            if (response.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new FatalException(response.errorMessage());
            }
            return Optional.of(response.bodyAs(type));
        } catch (IOException notYet) {
            lastConnectError = "the server does not answer at " + url + " (" + notYet.getMessage() + ")";
            return Optional.empty();
        }
    }

    /** A new head node has its ca.pem only once the server has written it. */
    private BlockingHttpClient clientFor(URI url) throws IOException {
        if (!clients.containsKey(url)) {
            Optional<String> ca = settings.membership() == null
                    ? Optional.empty()
                    : Optional.of(SafeFiles.read(home.caFile())
                            .orElseThrow(() -> new IOException(home.caFile() + " is missing")));
            clients.put(url, new BlockingHttpClient(url, ca, REQUEST_TIMEOUT));
        }
        return requireNonNull(clients.get(url));
    }
}
