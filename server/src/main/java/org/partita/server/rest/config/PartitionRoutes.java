package org.partita.server.rest.config;

import io.vertx.core.Future;
import org.partita.core.api.Api;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.machine.auto.NaturalPartitions;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.writer.Writer;

/** The route that suggests partitions. */
public record PartitionRoutes(Writer writer) {
    public void addTo(Routes routes) {
        routes.add(
                Route.get("getPartitionAdvice", Api.PARTITION_ADVICE, "Suggest partitions")
                        .answers(PartitionAdvice.class),
                this::advise);
    }

    private Future<Void> advise(Exchange exchange) {
        if (!writer.role(exchange.caller()).covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("suggestions are for managers and operators");
        }
        return exchange.answer(NaturalPartitions.advise(writer.view()));
    }
}
