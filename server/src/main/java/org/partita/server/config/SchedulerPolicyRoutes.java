package org.partita.server.config;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.partita.core.api.Api;
import org.partita.core.api.FairshareTreeReport;
import org.partita.core.api.PolicyReport;
import org.partita.core.api.SetUsageRequest;
import org.partita.core.api.WriteResponse;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.accounting.command.AdjustFairshareUsage;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.config.command.ConfigPermissions;
import org.partita.server.http.JobViewer;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.state.writer.Writer;

/**
 * The routes for a scheduler's policy and fairshare. The server stores both, so the routes work while the scheduler is
 * down.
 */
public final class SchedulerPolicyRoutes {
    private static final Duration SCHEDULER_TIMEOUT = Duration.ofSeconds(2);
    private static final RestParameter<String> A =
            RestParameter.of("a", AttributeType.TEXT, "One entity").required();
    private static final RestParameter<String> B =
            RestParameter.of("b", AttributeType.TEXT, "The other").required();

    private final Writer writer;
    private final SchedulerRequests questions;

    public SchedulerPolicyRoutes(Writer writer, SchedulerRequests questions) {
        this.writer = writer;
        this.questions = questions;
    }

    public void addTo(RestRouteRegistry routes) {
        String one = Api.collectionPath(ObjectKind.SCHED) + "/:name";
        String fairshare = one + Api.FAIRSHARE;
        routes.add(
                RestRoute.get("getPolicy", one + Api.POLICY, "Show the policy in force, and how passes have gone")
                        .returns(PolicyReport.class),
                this::policy);
        routes.add(
                RestRoute.get("getFairshare", fairshare, "Show the fairshare tree with its usage")
                        .returns(FairshareTreeReport.class),
                this::tree);
        routes.add(
                RestRoute.get("compareFairshare", fairshare + "/compare", "Say whose jobs go first")
                        .with(A, B)
                        .returns(FairshareTreeReport.Comparison.class),
                this::compare);
        routes.add(
                RestRoute.post("setFairshareUsage", fairshare + "/usage", "Set an entity's usage")
                        .takes(SetUsageRequest.class),
                this::setUsage);
        routes.add(
                RestRoute.post("decayFairshare", fairshare + "/decay", "Decay all usage once"),
                exchange -> adjust(exchange, new AdjustFairshareUsage.Decay()));
        routes.add(
                RestRoute.post("trimFairshare", fairshare + "/trim", "Forget the entities that the tree does not name"),
                exchange -> adjust(exchange, new AdjustFairshareUsage.Trim()));
    }

    private Future<Void> policy(RestExchange exchange) {
        Sched sched = sched(exchange);
        List<PolicyReport.Setting> settings = EffectivePolicy.of(writer.view(), sched);
        return questions
                .ask(sched.name(), new SchedulerQuestion.GetPassStatistics(), SCHEDULER_TIMEOUT)
                .map(response -> new PolicyReport(
                        sched.name(),
                        sched.partitions(),
                        sched.isScheduling(),
                        sched.comment().orElse(null),
                        settings,
                        response.replyAs(SchedulerReply.Statistics.class)
                                .map(SchedulerReply.Statistics::statistics)
                                .orElse(null),
                        response.failureMessage(sched.name()).orElse(null)))
                .compose(exchange::respond);
    }

    private Future<Void> tree(RestExchange exchange) {
        Sched sched = sched(exchange);
        FairshareTree fairshareTree = fairshareTree(sched);
        return exchange.respond(
                FairshareTreeReport.of(sched, fairshareTree, visibleEntities(exchange, sched, fairshareTree)));
    }

    private Future<Void> compare(RestExchange exchange) {
        Sched sched = sched(exchange);
        FairshareTree fairshareTree = fairshareTree(sched);
        Predicate<FairshareNode> shown = visibleEntities(exchange, sched, fairshareTree);
        // A hidden entity gets the same response as one that has never run a job.
        Function<String, FairshareNode> named =
                name -> fairshareTree.find(name).filter(shown).orElseThrow(() -> FairshareTree.unknown(name));
        FairshareNode a = named.apply(exchange.find(A).orElseThrow());
        FairshareNode b = named.apply(exchange.find(B).orElseThrow());
        int order = FairshareNode.compare(a, b);
        return exchange.respond(new FairshareTreeReport.Comparison(order == 0 ? null : (order < 0 ? a : b).name()));
    }

    /** A caller who may set a tree's usage sees the whole tree. */
    private Predicate<FairshareNode> visibleEntities(RestExchange exchange, Sched sched, FairshareTree fairshareTree) {
        return ConfigPermissions.canChangePolicy(writer.view(), writer.serverIdentity(), exchange.caller(), sched)
                ? fairshareNode -> true
                : JobViewer.visibility(writer, exchange.caller())
                        .visibleFairshareNodes(fairshareTree, sched.settings().get(PolicyAttributes.FAIRSHARE_ENTITY));
    }

    private Future<Void> setUsage(RestExchange exchange) {
        SetUsageRequest body = exchange.body(SetUsageRequest.class);
        return adjust(exchange, new AdjustFairshareUsage.Assign(body.entity(), body.usage()));
    }

    private Future<Void> adjust(RestExchange exchange, AdjustFairshareUsage.Adjustment adjustment) {
        return writer.execute(new AdjustFairshareUsage(exchange.caller(), exchange.pathParameter("name"), adjustment))
                .compose(sched -> exchange.respond(new WriteResponse.Empty()));
    }

    private Sched sched(RestExchange exchange) {
        return (Sched) ConfigLookup.require(writer.view(), ObjectKind.SCHED, exchange.pathParameter("name"));
    }

    private FairshareTree fairshareTree(Sched sched) {
        return FairshareTree.of(writer.view(), sched, writer.now());
    }
}
