package org.partita.server.job.stream;

import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.Api;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Node;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.stream.OpenStreamRequest;
import org.partita.core.stream.StreamAddress;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamOperationRequest;
import org.partita.core.stream.StreamResult;
import org.partita.core.stream.StreamSource;
import org.partita.core.wire.ToMom;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.job.service.JobFinder;
import org.partita.server.link.MomLinks;
import org.partita.server.security.TokenRegistry;
import org.partita.server.state.writer.ReadView;

/**
 * Relays job streams between clients and moms, and keeps no state. Status 503 always means that the client should
 * retry.
 */
public final class JobStreamRoutes {
    private static final int NAME_BYTES = 16;

    private final ReadView readView;
    private final JobFinder finder;
    private final MomLinks moms;
    private final RunDispatcher runs;

    public JobStreamRoutes(ReadView readView, JobFinder finder, MomLinks moms, RunDispatcher runs) {
        this.readView = readView;
        this.finder = finder;
        this.moms = moms;
        this.runs = runs;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post(
                                "openStream",
                                Api.JOBS + "/:id" + Api.JOB_STREAMS,
                                "Open a running job's output or terminal, or start a task in it")
                        .takes(OpenStreamRequest.class)
                        .returns(201, StreamAddress.class),
                this::open);
        routes.add(
                RestRoute.post("moveStream", Api.STREAMS, "Read from, write to or end a stream")
                        .takes(StreamOperationRequest.class)
                        .returns(StreamResult.class),
                this::operate);
    }

    private Future<Void> open(RestExchange exchange) {
        long id = JobFinder.parseId(exchange.pathParameter("id"));
        OpenStreamRequest openStreamRequest = exchange.body(OpenStreamRequest.class);

        return finder.find(List.of(id), finder.historyCutoff()).compose(found -> {
            Job job = Optional.ofNullable(found.get(id)).orElseThrow(ErrorCode.UNKNOWN_JOB::refusal);
            Role role = readView.serverIdentity().roleOf(readView.view().server(), exchange.caller());
            String node = JobStreamAccess.momFor(job, openStreamRequest.source(), exchange.caller(), role);
            if (openStreamRequest.source() instanceof StreamSource.Console
                    && runs.latestSample(job).isEmpty()) {
                throw ErrorCode.UNAVAILABLE.because("the job is being set up");
            }
            StreamAddress address = new StreamAddress(node, job.runId(), openStreamRequest.key());
            exchange.beginLongPoll();
            return moms.sendStreamRequest(
                            node,
                            question -> new ToMom.OpenStream(
                                    question, address.run(), streamName(exchange, address), openStreamRequest.source()))
                    .compose(result -> respondToOpen(exchange, address, result));
        });
    }

    private static Future<Void> respondToOpen(RestExchange exchange, StreamAddress address, StreamResult result) {
        if (result instanceof StreamResult.Failed failed) {
            throw ErrorCode.INVALID_REQUEST.because(failed.why());
        }
        if (result instanceof StreamResult.Retry) {
            throw ErrorCode.UNAVAILABLE.because("the job has yet to start on " + address.node());
        }
        return exchange.respond(address);
    }

    private Future<Void> operate(RestExchange exchange) {
        StreamOperationRequest streamOperationRequest = exchange.body(StreamOperationRequest.class);
        StreamAddress address = streamOperationRequest.address();
        StreamOperation streamOperation = streamOperationRequest.move();
        if (streamOperation instanceof StreamOperation.Write write) {
            InputLimit.STREAM_WRITE_BYTES.check(write.data().length);
        }
        exchange.beginLongPoll();
        Future<StreamResult> result = isLost(address)
                ? Future.succeededFuture(new StreamResult.Failed("node " + address.node() + " is down"))
                : moms.sendStreamRequest(
                        address.node(),
                        question -> new ToMom.OperateOnStream(
                                question, address.run(), streamName(exchange, address), streamOperation));
        return result.compose(exchange::respond);
    }

    /** A stream on a down node is lost only when its run is no longer active. */
    private boolean isLost(StreamAddress address) {
        ClusterState view = readView.view();
        return view.node(address.node()).filter(Node::up).isEmpty()
                && view.job(address.run().job())
                        .filter(job ->
                                job.activeRun().isPresent() && job.runId().equals(address.run()))
                        .isEmpty();
    }

    /** The stream's name is derived from the caller's, so nobody can reach a stream that another user opened. */
    private static String streamName(RestExchange exchange, StreamAddress address) {
        // The first blank separates the user from the key. Blanks in the user's name become commas, which no name
        // contains.
        return TokenRegistry.hash(exchange.caller().user().replace(' ', ',') + " " + address.key())
                .substring(0, 2 * NAME_BYTES);
    }
}
