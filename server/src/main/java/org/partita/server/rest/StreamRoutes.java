package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.stream.Address;
import org.partita.core.stream.Move;
import org.partita.core.stream.Opening;
import org.partita.core.stream.Result;
import org.partita.core.stream.Source;
import org.partita.core.stream.Turn;
import org.partita.core.wire.ToMom;
import org.partita.server.link.MomLinks;
import org.partita.server.store.Tokens;
import org.partita.server.writer.Writer;

/** Passes streams between clients and moms, and keeps nothing. Status 503 always means "try again". */
final class StreamRoutes {
    private static final int NAME_BYTES = 16;

    private final Writer writer;
    private final JobFinder finder;
    private final MomLinks moms;

    StreamRoutes(Writer writer, JobFinder finder, MomLinks moms) {
        this.writer = writer;
        this.finder = finder;
        this.moms = moms;
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.POST, Api.JOBS + "/:id" + Api.JOB_STREAMS, this::open);
        routes.add(HttpMethod.POST, Api.STREAMS, this::move);
    }

    private Future<Void> open(Exchange exchange) {
        long id = JobFinder.number(exchange.pathParameter("id"));
        Opening opening = exchange.body(Opening.class);

        return finder.find(List.of(id), finder.horizon()).compose(found -> {
            Job job = Optional.ofNullable(found.get(id)).orElseThrow(ErrorCode.UNKNOWN_JOB::refusal);
            Role role = writer.site().role(writer.view().server(), exchange.caller());
            String node = StreamRules.momFor(job, opening.source(), exchange.caller(), role);
            if (opening.source() instanceof Source.Console && moms.sample(job).isEmpty()) {
                throw ErrorCode.UNAVAILABLE.because("the job is being set up");
            }
            Address address = new Address(node, job.runId(), opening.key());
            return moms.ask(
                            node,
                            question -> new ToMom.OpenStream(
                                    question, address.run(), name(exchange, address), opening.source()))
                    .compose(result -> opened(exchange, address, result));
        });
    }

    private static Future<Void> opened(Exchange exchange, Address address, Result result) {
        if (result instanceof Result.Failed failed) {
            throw ErrorCode.INVALID_REQUEST.because(failed.why());
        }
        if (result instanceof Result.Again) {
            throw ErrorCode.UNAVAILABLE.because("the job has yet to start on " + address.node());
        }
        return exchange.answer(201, address);
    }

    private Future<Void> move(Exchange exchange) {
        Turn turn = exchange.body(Turn.class);
        Address address = turn.address();
        Move move = turn.move();
        if (move instanceof Move.Write write) {
            Limit.STREAM_WRITE_BYTES.check(write.data().length);
        }
        Future<Result> result = isLost(address)
                ? Future.succeededFuture(new Result.Failed("node " + address.node() + " is down"))
                : moms.ask(
                        address.node(),
                        question -> new ToMom.MoveStream(question, address.run(), name(exchange, address), move));
        return result.compose(answer -> exchange.answer(200, answer));
    }

    /** A node that is down is waited for as long as the run is. */
    private boolean isLost(Address address) {
        ClusterState view = writer.view();
        return view.node(address.node()).filter(Node::up).isEmpty()
                && view.job(address.run().job())
                        .filter(job ->
                                job.activeRun().isPresent() && job.runId().equals(address.run()))
                        .isEmpty();
    }

    /** The caller's name is part of the stream's, so nobody can reach a stream that another user opened. */
    private static String name(Exchange exchange, Address address) {
        return HexFormat.of()
                .formatHex(
                        Tokens.hash(exchange.caller().user() + " " + address.key())
                                .getBytes(),
                        0,
                        NAME_BYTES);
    }
}
