package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.HookProgram;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Script;
import org.partita.server.machine.config.Authority;
import org.partita.server.machine.config.ImportHook;
import org.partita.server.machine.config.Lookup;
import org.partita.server.writer.Writer;

/** The routes that import and export a hook's program. Its attributes are those of any configured object. */
final class HookRoutes {
    private static final String PROGRAM = Api.collection(Kind.HOOK) + "/:name" + Api.PROGRAM;

    private final Writer writer;

    HookRoutes(Writer writer) {
        this.writer = writer;
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, PROGRAM, this::export);
        routes.add(HttpMethod.PUT, PROGRAM, this::replace);
    }

    private Future<Void> export(Exchange exchange) {
        exchange.allowParameters();
        Authority.requireReads(writer.role(exchange.caller()), Kind.HOOK);
        Hook hook = (Hook) Lookup.require(writer.view(), Kind.HOOK, exchange.pathParameter("name"));
        return exchange.answer(200, new HookProgram(null, hook.program()));
    }

    private Future<Void> replace(Exchange exchange) {
        exchange.allowParameters();
        Script program = exchange.body(HookProgram.class).content();
        return writer.execute(new ImportHook(exchange.caller(), exchange.pathParameter("name"), program))
                .compose(warnings -> exchange.answer(200, Map.of("warnings", warnings)));
    }
}
