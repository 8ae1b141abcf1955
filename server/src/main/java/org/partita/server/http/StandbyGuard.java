package org.partita.server.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.ext.web.Router;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.partita.core.api.Api;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;

/**
 * Refuses requests on a server that does not hold the lease, and aborts open connections when the server loses it, so
 * that no client keeps waiting there.
 */
public final class StandbyGuard implements WriterObserver {
    private static final Set<String> MONITORING_PATHS = Set.of(Api.HEALTH, "/metrics");

    private final LeaderLease leaderLease;
    private final Set<HttpConnection> connections = new HashSet<>();

    public StandbyGuard(LeaderLease leaderLease) {
        this.leaderLease = leaderLease;
    }

    public Router install(Router router) {
        router.route().order(-1).handler(context -> {
            if (!MONITORING_PATHS.contains(context.request().path())) {
                leaderLease.requireServing();
                track(context.request().connection());
            }
            context.next();
        });
        return router;
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {}

    @Override
    public void onReloaded() {}

    @Override
    public void onStepDown() {
        List.copyOf(connections).forEach(HttpConnections::abort);
    }

    private void track(HttpConnection connection) {
        if (connections.add(connection)) {
            HttpConnections.onClosed(connection, () -> connections.remove(connection));
        }
    }
}
