package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.partita.core.api.Api;
import org.partita.core.api.NewUsage;
import org.partita.core.api.PolicyReport;
import org.partita.core.api.ShareReport;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.config.AdjustUsage;
import org.partita.server.machine.config.Lookup;
import org.partita.server.status.PolicyInForce;
import org.partita.server.writer.Writer;

/** The routes for a scheduler's policy and fairshare. The server has both, so they work while the scheduler is down. */
final class SchedRoutes {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Writer writer;
    private final SchedQuestions questions;

    SchedRoutes(Writer writer, SchedQuestions questions) {
        this.writer = writer;
        this.questions = questions;
    }

    void addTo(Routes routes) {
        String one = Api.collection(Kind.SCHED) + "/:name";
        String fairshare = one + Api.FAIRSHARE;
        routes.add(HttpMethod.GET, one + Api.POLICY, this::policy);
        routes.add(HttpMethod.GET, fairshare, this::tree);
        routes.add(HttpMethod.GET, fairshare + "/compare", this::compare);
        routes.add(HttpMethod.POST, fairshare + "/usage", this::assign);
        routes.add(HttpMethod.POST, fairshare + "/decay", exchange -> adjust(exchange, new AdjustUsage.Decay()));
        routes.add(HttpMethod.POST, fairshare + "/trim", exchange -> adjust(exchange, new AdjustUsage.Trim()));
    }

    private Future<Void> policy(Exchange exchange) {
        exchange.allowParameters();
        Sched sched = sched(exchange);
        List<PolicyReport.Setting> settings = PolicyInForce.of(writer.view(), sched);
        return questions
                .ask(sched.name(), new Question.Passes(), PATIENCE)
                .map(heard -> new PolicyReport(
                        sched.name(),
                        sched.partitions(),
                        sched.isScheduling(),
                        sched.comment().orElse(null),
                        settings,
                        heard.as(Reply.Counted.class)
                                .map(Reply.Counted::statistics)
                                .orElse(null),
                        heard.excuse(sched.name()).orElse(null)))
                .compose(report -> exchange.answer(200, report));
    }

    private Future<Void> tree(Exchange exchange) {
        exchange.allowParameters();
        Sched sched = sched(exchange);
        return exchange.answer(200, ShareReport.of(sched, standings(sched)));
    }

    private Future<Void> compare(Exchange exchange) {
        exchange.allowParameters("a", "b");
        Standings standings = standings(sched(exchange));
        Share a = standings.require(entity(exchange, "a"));
        Share b = standings.require(entity(exchange, "b"));
        int order = Share.compare(a, b);
        return exchange.answer(200, new ShareReport.Comparison(order == 0 ? null : (order < 0 ? a : b).name()));
    }

    private Future<Void> assign(Exchange exchange) {
        NewUsage body = exchange.body(NewUsage.class);
        return adjust(exchange, new AdjustUsage.Assign(body.entity(), body.usage()));
    }

    private Future<Void> adjust(Exchange exchange, AdjustUsage.Adjustment adjustment) {
        exchange.allowParameters();
        return writer.execute(new AdjustUsage(exchange.caller(), exchange.pathParameter("name"), adjustment))
                .compose(sched -> exchange.answer(200, Map.of()));
    }

    private static String entity(Exchange exchange, String parameter) {
        return exchange.parameter(parameter)
                .orElseThrow(() -> ErrorCode.INVALID_REQUEST.because("the parameters a and b name the two entities"));
    }

    private Sched sched(Exchange exchange) {
        return (Sched) Lookup.require(writer.view(), Kind.SCHED, exchange.pathParameter("name"));
    }

    private Standings standings(Sched sched) {
        return Standings.of(writer.view(), sched, writer.now());
    }
}
