package org.partita.server.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import org.partita.core.api.Api;
import org.partita.server.state.AuthenticatedCaller;

/** Says who has sent a request. */
public interface CallerAuthenticator {
    /**
     * Returns the caller that a request's secret identifies. A token has the groups from the time when it was created,
     * so pass the result to {@link #verifyAccount}.
     */
    AuthenticatedCaller claimedCaller(HttpServerRequest request);

    /** Checks a token's user against the account as it is now. A host's claim is already current, and needs no check. */
    Future<AuthenticatedCaller> verifyAccount(HttpServerRequest request, AuthenticatedCaller claimed);

    /**
     * Aborts a long poll or a stream once its secret has expired or been revoked, its token's job has ended, or its
     * user is locked out.
     */
    void recheckWhileOpen(RoutingContext context);

    /** Returns whether the caller is on a host that has joined the cluster and has never run a server. */
    boolean isOnJoinedHost(AuthenticatedCaller caller);

    /** A wait counts as a read: it suspends only the job whose token it carries, and a job's token is never read-only. */
    static boolean isReadOnly(HttpServerRequest request) {
        return request.method().equals(HttpMethod.GET)
                || List.of(Api.DRY_RUN, Api.WAITS).contains(request.path());
    }
}
