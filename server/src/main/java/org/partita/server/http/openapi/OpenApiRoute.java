package org.partita.server.http.openapi;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.json.Json;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;

/** Serves the OpenAPI document, which is generated off the event loop on the first request and then cached. */
public final class OpenApiRoute {
    private @Nullable Future<Buffer> document;

    public void addTo(RestRouteRegistry routes) {
        routes.addPublic(
                RestRoute.get("getOpenApi", Api.OPENAPI, "Give this document").returns(Object.class), context -> {
                    if (document == null) {
                        document = context.vertx()
                                .executeBlocking(
                                        () -> Buffer.buffer(Json.bytes(new OpenApiGenerator().document(routes.all()))));
                    }
                    document.compose(context.response().putHeader(HttpHeaders.CONTENT_TYPE, RestExchange.JSON)::end)
                            .onFailure(context::fail);
                });
    }
}
