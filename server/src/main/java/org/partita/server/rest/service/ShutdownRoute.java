package org.partita.server.rest.service;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.Receipt;
import org.partita.core.api.Termination;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.ClearNodes;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.rest.job.Submitter;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends the server for qterm. From the request on it takes no job and starts none. */
public final class ShutdownRoute {

    private static final Logger LOG = LoggerFactory.getLogger(ShutdownRoute.class);
    private static final long PAUSE_MILLIS = 200;

    private final Vertx vertx;
    private final Writer writer;
    private final SchedLinks scheds;
    private final MomLinks moms;
    private final Submitter submitter;
    private final Runnable exit;
    private @Nullable Order order;

    private record Order(Caller caller, Termination termination) {}

    public ShutdownRoute(
            Vertx vertx, Writer writer, SchedLinks scheds, MomLinks moms, Submitter submitter, Runnable exit) {
        this.vertx = vertx;
        this.writer = writer;
        this.scheds = scheds;
        this.moms = moms;
        this.submitter = submitter;
        this.exit = exit;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.post("shutDown", Api.SHUTDOWN, "End the server")
                        .takes(Termination.class)
                        .answers(202, Receipt.Empty.class),
                this::request);
    }

    /** A later request replaces an earlier one, so a quick one cuts a long wait short. */
    private Future<Void> request(Exchange exchange) {
        Termination termination = exchange.body(Termination.class);
        if (!writer.role(exchange.caller()).covers(Role.OPERATOR)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        LOG.info(
                "Shutting down at the request of {}: type={}, schedulers={}, moms={}",
                exchange.caller().text(),
                termination.type(),
                termination.schedulers(),
                termination.moms());
        if (order == null) {
            submitter.close();
            scheds.end();
            later(this::advance);
        }
        order = new Order(exchange.caller(), termination);
        return exchange.answer(new Receipt.Empty());
    }

    private void advance() {
        Order now = requireNonNull(order);
        Termination.Type type = Objects.requireNonNullElse(now.termination().type(), Termination.Type.QUICK);
        Future<Boolean> waits = type == Termination.Type.QUICK
                ? Future.succeededFuture(false)
                : writer.execute(new ClearNodes(now.caller(), type == Termination.Type.DELAY));
        waits.otherwise(true).onSuccess(more -> {
            if (more) {
                later(this::advance);
            } else {
                end(now.termination());
            }
        });
    }

    private void end(Termination termination) {
        if (termination.schedulers()) {
            scheds.dismissAll("stopped by qterm");
        }
        Future<?> dismissed = termination.moms() ? moms.dismissAll() : Future.succeededFuture();
        // The pause lets those messages leave.
        dismissed.onComplete(done -> later(exit));
    }

    private void later(Runnable step) {
        vertx.setTimer(PAUSE_MILLIS, id -> step.run());
    }
}
