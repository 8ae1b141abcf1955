package org.partita.server.hook;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import org.partita.core.api.Api;
import org.partita.core.api.HookProgram;
import org.partita.core.api.WriteResponse;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Script;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.config.command.ConfigPermissions;
import org.partita.server.hook.command.ImportHookProgram;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.writer.Writer;

public final class HookProgramRoutes {
    private static final String PROGRAM = Api.collectionPath(ObjectKind.HOOK) + "/:name" + Api.PROGRAM;

    private final Writer writer;

    public HookProgramRoutes(Writer writer) {
        this.writer = writer;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.get("getHookProgram", PROGRAM, "Export a hook's program")
                        .returns(HookProgram.class),
                this::export);
        routes.add(
                RestRoute.of(HttpMethod.PUT, "putHookProgram", PROGRAM, "Import a hook's program")
                        .takes(HookProgram.class)
                        .returns(WriteResponse.Warnings.class),
                this::replace);
    }

    private Future<Void> export(RestExchange exchange) {
        ConfigPermissions.requireCanRead(writer.roleOf(exchange.caller()), ObjectKind.HOOK);
        Hook hook = (Hook) ConfigLookup.require(writer.view(), ObjectKind.HOOK, exchange.pathParameter("name"));
        return exchange.respond(new HookProgram(null, hook.program()));
    }

    private Future<Void> replace(RestExchange exchange) {
        Script program = exchange.body(HookProgram.class).content();
        return writer.execute(new ImportHookProgram(exchange.caller(), exchange.pathParameter("name"), program))
                .compose(warnings -> exchange.respond(new WriteResponse.Warnings(warnings)));
    }
}
