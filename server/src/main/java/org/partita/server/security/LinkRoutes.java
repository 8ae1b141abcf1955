package org.partita.server.security;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.function.BiConsumer;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.FatalException;
import org.partita.core.home.FormatVersion;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LinkPeer;
import org.partita.core.link.MessageChannel;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.writer.ReadView;

/** The WebSocket routes on which the moms and schedulers of joined hosts connect. */
record LinkRoutes(ReadView readView, RequestAuthenticator authenticator, HostLinkAuthorizer links) {
    void addTo(RestRouteRegistry routes) {
        routes.addUndeclared(Api.MOM_LINK, context -> accept(context, FromMom.class, links::acceptMom));
        routes.addUndeclared(Api.SCHED_LINK, context -> accept(context, FromSched.class, links::acceptSched));
    }

    private <I, O> void accept(
            RoutingContext context, Class<I> incoming, BiConsumer<JoinedHost, LinkPeer<I, O>> acceptor) {
        JoinedHost host = authenticator.requireHost(context.request());
        String protocol = context.request().getHeader(FormatVersion.LINK_HEADER);
        try {
            FormatVersion.LINK.requireSupported(
                    protocol, protocol == null ? "this daemon" : "this daemon is newer than the server: it");
        } catch (FatalException unknown) {
            throw ErrorCode.INVALID_REQUEST.because(String.valueOf(unknown.getMessage()));
        }
        readView.requireWritable();
        // An older mom is answered in its own protocol version, or its jobs would be requeued. An older scheduler could
        // not read the state, and disconnects when it sees the server's version.
        context.response()
                .putHeader(
                        FormatVersion.LINK_HEADER,
                        incoming == FromMom.class ? protocol.strip() : String.valueOf(FormatVersion.LINK.current()));
        // A request that has been read to its end can no longer become a WebSocket.
        HttpServerRequest request = context.request().pause();
        authenticator
                .requireClient(request, null)
                .onSuccess(allowed -> request.toWebSocket()
                        .onSuccess(socket -> acceptor.accept(
                                host,
                                new MessageChannel<>(
                                        context.vertx(), socket, incoming, EpochFence.forServer(readView::epoch)))))
                .onFailure(refusal -> {
                    request.resume();
                    context.fail(refusal);
                });
    }
}
