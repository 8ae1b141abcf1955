package org.partita.server.rest.config;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.partita.core.api.Api;
import org.partita.core.api.NewUsage;
import org.partita.core.api.PolicyReport;
import org.partita.core.api.Receipt;
import org.partita.core.api.ShareReport;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.Share;
import org.partita.core.fairshare.Standings;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.config.AdjustUsage;
import org.partita.server.machine.config.Authority;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.Audience;
import org.partita.server.status.PolicyInForce;
import org.partita.server.writer.Writer;

/** The routes for a scheduler's policy and fairshare. The server has both, so they work while the scheduler is down. */
public final class SchedRoutes {
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Parameter<String> A =
            Parameter.of("a", AttributeType.TEXT, "One entity").required();
    private static final Parameter<String> B =
            Parameter.of("b", AttributeType.TEXT, "The other").required();

    private final Writer writer;
    private final SchedQuestions questions;

    public SchedRoutes(Writer writer, SchedQuestions questions) {
        this.writer = writer;
        this.questions = questions;
    }

    public void addTo(Routes routes) {
        String one = Api.collection(Kind.SCHED) + "/:name";
        String fairshare = one + Api.FAIRSHARE;
        routes.add(
                Route.get("getPolicy", one + Api.POLICY, "Show the policy in force, and how passes have gone")
                        .answers(PolicyReport.class),
                this::policy);
        routes.add(
                Route.get("getFairshare", fairshare, "Show the fairshare tree with its usage")
                        .answers(ShareReport.class),
                this::tree);
        routes.add(
                Route.get("compareFairshare", fairshare + "/compare", "Say whose jobs go first")
                        .with(A, B)
                        .answers(ShareReport.Comparison.class),
                this::compare);
        routes.add(
                Route.post("setFairshareUsage", fairshare + "/usage", "Set an entity's usage")
                        .takes(NewUsage.class),
                this::assign);
        routes.add(
                Route.post("decayFairshare", fairshare + "/decay", "Decay all usage once"),
                exchange -> adjust(exchange, new AdjustUsage.Decay()));
        routes.add(
                Route.post("trimFairshare", fairshare + "/trim", "Forget the entities that the tree does not name"),
                exchange -> adjust(exchange, new AdjustUsage.Trim()));
    }

    private Future<Void> policy(Exchange exchange) {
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
                .compose(exchange::answer);
    }

    private Future<Void> tree(Exchange exchange) {
        Sched sched = sched(exchange);
        Standings standings = standings(sched);
        return exchange.answer(ShareReport.of(sched, standings, shown(exchange, sched, standings)));
    }

    private Future<Void> compare(Exchange exchange) {
        Sched sched = sched(exchange);
        Standings standings = standings(sched);
        Predicate<Share> shown = shown(exchange, sched, standings);
        // An entity that is hidden gets the same answer as one that has never run a job.
        Function<String, Share> named =
                name -> standings.find(name).filter(shown).orElseThrow(() -> Standings.unknown(name));
        Share a = named.apply(exchange.find(A).orElseThrow());
        Share b = named.apply(exchange.find(B).orElseThrow());
        int order = Share.compare(a, b);
        return exchange.answer(new ShareReport.Comparison(order == 0 ? null : (order < 0 ? a : b).name()));
    }

    /** Whoever may set a tree's usage sees all of it. */
    private Predicate<Share> shown(Exchange exchange, Sched sched, Standings standings) {
        return Authority.mayChangePolicy(writer.view(), writer.site(), exchange.caller(), sched)
                ? share -> true
                : Audience.visibility(writer, exchange.caller())
                        .sharesOf(standings, sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY));
    }

    private Future<Void> assign(Exchange exchange) {
        NewUsage body = exchange.body(NewUsage.class);
        return adjust(exchange, new AdjustUsage.Assign(body.entity(), body.usage()));
    }

    private Future<Void> adjust(Exchange exchange, AdjustUsage.Adjustment adjustment) {
        return writer.execute(new AdjustUsage(exchange.caller(), exchange.pathParameter("name"), adjustment))
                .compose(sched -> exchange.answer(new Receipt.Empty()));
    }

    private Sched sched(Exchange exchange) {
        return (Sched) Lookup.require(writer.view(), Kind.SCHED, exchange.pathParameter("name"));
    }

    private Standings standings(Sched sched) {
        return Standings.of(writer.view(), sched, writer.now());
    }
}
