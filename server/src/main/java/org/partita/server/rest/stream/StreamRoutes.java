package org.partita.server.rest.stream;

import io.vertx.core.Future;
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
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.rest.job.JobFinder;
import org.partita.server.store.Tokens;
import org.partita.server.writer.Writer;

/** Passes streams between clients and moms, and keeps nothing. Status 503 always means "try again". */
public final class StreamRoutes {
    private static final int NAME_BYTES = 16;

    private final Writer writer;
    private final JobFinder finder;
    private final MomLinks moms;

    public StreamRoutes(Writer writer, JobFinder finder, MomLinks moms) {
        this.writer = writer;
        this.finder = finder;
        this.moms = moms;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.post(
                                "openStream",
                                Api.JOBS + "/:id" + Api.JOB_STREAMS,
                                "Open a running job's output or terminal, or start a task in it")
                        .takes(Opening.class)
                        .answers(201, Address.class),
                this::open);
        routes.add(
                Route.post("moveStream", Api.STREAMS, "Read from, write to or end a stream")
                        .takes(Turn.class)
                        .answers(Result.class),
                this::move);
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
            exchange.beginWait();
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
        return exchange.answer(address);
    }

    private Future<Void> move(Exchange exchange) {
        Turn turn = exchange.body(Turn.class);
        Address address = turn.address();
        Move move = turn.move();
        if (move instanceof Move.Write write) {
            Limit.STREAM_WRITE_BYTES.check(write.data().length);
        }
        exchange.beginWait();
        Future<Result> result = isLost(address)
                ? Future.succeededFuture(new Result.Failed("node " + address.node() + " is down"))
                : moms.ask(
                        address.node(),
                        question -> new ToMom.MoveStream(question, address.run(), name(exchange, address), move));
        return result.compose(exchange::answer);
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
        // The first blank ends the user. No name has a comma.
        return Tokens.hash(exchange.caller().user().replace(' ', ',') + " " + address.key())
                .substring(0, 2 * NAME_BYTES);
    }
}
