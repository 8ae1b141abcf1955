package org.partita.server.admin;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.ShutdownRequest;
import org.partita.core.api.WriteResponse;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.command.StopJobsForShutdown;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.link.SchedLinks;
import org.partita.server.node.MomRegistrar;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shuts the server down for qterm. From the request on, the server accepts no jobs and starts none. */
public final class ShutdownRoute {

    private static final Logger LOG = LoggerFactory.getLogger(ShutdownRoute.class);
    private static final long PAUSE_MILLIS = 200;

    private final Vertx vertx;
    private final Writer writer;
    private final SchedLinks scheds;
    private final MomRegistrar moms;
    private final JobSubmitter submitter;
    private final Runnable exit;
    private @Nullable PendingShutdown pending;

    private record PendingShutdown(AuthenticatedCaller caller, ShutdownRequest shutdownRequest) {}

    public ShutdownRoute(
            Vertx vertx, Writer writer, SchedLinks scheds, MomRegistrar moms, JobSubmitter submitter, Runnable exit) {
        this.vertx = vertx;
        this.writer = writer;
        this.scheds = scheds;
        this.moms = moms;
        this.submitter = submitter;
        this.exit = exit;
    }

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post("shutDown", Api.SHUTDOWN, "End the server")
                        .takes(ShutdownRequest.class)
                        .returns(202, WriteResponse.Empty.class),
                this::request);
    }

    /** A later request replaces an earlier one, so a quick shutdown can cut a long wait short. */
    private Future<Void> request(RestExchange exchange) {
        ShutdownRequest shutdownRequest = exchange.body(ShutdownRequest.class);
        if (!writer.roleOf(exchange.caller()).isAtLeast(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        LOG.info(
                "Shutting down at the request of {}: type={}, schedulers={}, moms={}",
                exchange.caller().text(),
                shutdownRequest.type(),
                shutdownRequest.schedulers(),
                shutdownRequest.moms());
        if (pending == null) {
            submitter.close();
            scheds.beginShutdown();
            later(this::advance);
        }
        pending = new PendingShutdown(exchange.caller(), shutdownRequest);
        return exchange.respond(new WriteResponse.Empty());
    }

    private void advance() {
        PendingShutdown now = requireNonNull(pending);
        ShutdownRequest.Type type =
                Objects.requireNonNullElse(now.shutdownRequest().type(), ShutdownRequest.Type.QUICK);
        Future<Boolean> waits = type == ShutdownRequest.Type.QUICK
                ? Future.succeededFuture(false)
                : writer.execute(new StopJobsForShutdown(now.caller(), type == ShutdownRequest.Type.DELAY));
        waits.otherwise(true).onSuccess(more -> {
            if (more) {
                later(this::advance);
            } else {
                end(now.shutdownRequest());
            }
        });
    }

    private void end(ShutdownRequest shutdownRequest) {
        if (shutdownRequest.schedulers()) {
            scheds.dismissAll("stopped by qterm");
        }
        Future<?> dismissed = shutdownRequest.moms() ? moms.dismissAll() : Future.succeededFuture();
        // The pause gives the messages to schedulers and moms time to be sent.
        dismissed.onComplete(done -> later(exit));
    }

    private void later(Runnable step) {
        vertx.setTimer(PAUSE_MILLIS, id -> step.run());
    }
}
