package org.partita.server.rest.config;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import org.partita.core.api.Api;
import org.partita.core.api.HookProgram;
import org.partita.core.api.Receipt;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Script;
import org.partita.server.machine.config.Authority;
import org.partita.server.machine.config.ImportHook;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.writer.Writer;

/** The routes that import and export a hook's program. Its attributes are those of any configured object. */
public final class HookRoutes {
    private static final String PROGRAM = Api.collection(Kind.HOOK) + "/:name" + Api.PROGRAM;

    private final Writer writer;

    public HookRoutes(Writer writer) {
        this.writer = writer;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.get("getHookProgram", PROGRAM, "Export a hook's program").answers(HookProgram.class),
                this::export);
        routes.add(
                Route.of(HttpMethod.PUT, "putHookProgram", PROGRAM, "Import a hook's program")
                        .takes(HookProgram.class)
                        .answers(Receipt.Warnings.class),
                this::replace);
    }

    private Future<Void> export(Exchange exchange) {
        Authority.requireReads(writer.role(exchange.caller()), Kind.HOOK);
        Hook hook = (Hook) Lookup.require(writer.view(), Kind.HOOK, exchange.pathParameter("name"));
        return exchange.answer(new HookProgram(null, hook.program()));
    }

    private Future<Void> replace(Exchange exchange) {
        Script program = exchange.body(HookProgram.class).content();
        return writer.execute(new ImportHook(exchange.caller(), exchange.pathParameter("name"), program))
                .compose(warnings -> exchange.answer(new Receipt.Warnings(warnings)));
    }
}
