package org.partita.server.partition;

import io.vertx.core.Future;
import org.partita.core.api.Api;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.partition.command.PartitionAdviser;
import org.partita.server.state.writer.ReadView;

/** The route that suggests how to partition the cluster. */
public record PartitionAdviceRoute(ReadView readView) {
    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("getPartitionAdvice", Api.PARTITION_ADVICE, "Suggest partitions")
                        .returns(PartitionAdvice.class),
                this::advise);
    }

    private Future<Void> advise(RestExchange exchange) {
        if (!readView.roleOf(exchange.caller()).isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("suggestions are for managers and operators");
        }
        return exchange.respond(PartitionAdviser.advise(readView.view()));
    }
}
