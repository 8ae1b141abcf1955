package org.partita.server.rest.openapi;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.json.Json;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;

/** Serves the document, which is made away from the event loop when it is first asked for. */
public final class OpenApiRoute {
    private @Nullable Future<Buffer> document;

    public void addTo(Routes routes) {
        routes.addOpen(
                Route.get("getOpenApi", Api.OPENAPI, "Give this document").answers(Object.class), context -> {
                    if (document == null) {
                        document = context.vertx()
                                .executeBlocking(() -> Buffer.buffer(Json.bytes(new OpenApi().document(routes.all()))));
                    }
                    document.compose(context.response().putHeader(HttpHeaders.CONTENT_TYPE, Exchange.JSON)::end)
                            .onFailure(context::fail);
                });
    }
}
