package org.partita.server.rest.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.ext.web.Router;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.partita.core.api.Api;
import org.partita.server.tenure.Tenure;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/** Turns requests away from a server that is not the active one, and ends those that would go on waiting there. */
public final class Doorman implements Observer {
    private static final Set<String> FOR_MONITORS = Set.of(Api.HEALTH, "/metrics");

    private final Tenure tenure;
    private final Set<HttpConnection> connections = new HashSet<>();

    public Doorman(Tenure tenure) {
        this.tenure = tenure;
    }

    public Router guard(Router router) {
        router.route().order(-1).handler(context -> {
            if (!FOR_MONITORS.contains(context.request().path())) {
                tenure.requireServing();
                note(context.request().connection());
            }
            context.next();
        });
        return router;
    }

    @Override
    public void committed(List<Committed> changes) {}

    @Override
    public void reloaded() {}

    @Override
    public void retired() {
        List.copyOf(connections).forEach(Connections::cut);
    }

    private void note(HttpConnection connection) {
        if (connections.add(connection)) {
            Connections.onClosed(connection, () -> connections.remove(connection));
        }
    }
}
