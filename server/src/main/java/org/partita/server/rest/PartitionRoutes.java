package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import org.partita.core.api.Api;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.machine.auto.NaturalPartitions;
import org.partita.server.writer.Writer;

/** The route that suggests partitions. */
record PartitionRoutes(Writer writer) {
    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Api.PARTITION_ADVICE, this::advise);
    }

    private Future<Void> advise(Exchange exchange) {
        exchange.allowParameters();
        if (!writer.role(exchange.caller()).covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.because("suggestions are for managers and operators");
        }
        return exchange.answer(200, NaturalPartitions.advise(writer.view()));
    }
}
