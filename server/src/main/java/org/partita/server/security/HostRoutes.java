package org.partita.server.security;

import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Api;
import org.partita.core.api.HostInfo;
import org.partita.core.api.HostInvitation;
import org.partita.core.api.WriteResponse;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.home.PbsConf;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.security.tls.ClusterCa;
import org.partita.server.state.writer.ReadView;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes by which hosts are invited, join, and are listed and revoked. */
public record HostRoutes(
        ReadView readView,
        PbsConf conf,
        @Nullable ClusterCa ca,
        RequestAuthenticator authenticator,
        HostRegistry hostRegistry,
        TokenRegistry tokenRegistry,
        HostLinkAuthorizer links) {
    private static final Logger LOG = LoggerFactory.getLogger(HostRoutes.class);
    private static final long DEFAULT_INVITATION_SECONDS = Duration.ofHours(1).toSeconds();
    private static final long MAX_INVITATION_SECONDS = Duration.ofDays(30).toSeconds();
    private static final RestParameter<String> NAME = RestParameter.of(
                    "name", AttributeType.TEXT, "The host's name, which is also its node's")
            .required();

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post("invite", Api.INVITATIONS, "Make a token with which hosts can join")
                        .takes(HostInvitation.CreateRequest.class)
                        .returns(201, HostInvitation.class),
                this::invite);
        routes.add(
                RestRoute.of(HttpMethod.DELETE, "withdrawInvitations", Api.INVITATIONS, "Withdraw every invitation"),
                this::withdraw);
        routes.addPublic(
                RestRoute.post("join", Api.HOSTS, "Join the cluster, with an invitation's token as the bearer")
                        .with(NAME)
                        .returns(201, HostInfo.JoinResponse.class),
                this::join);
        routes.addUndeclared(
                Api.OWN_HOST, context -> respond(context, 200, info(authenticator.requireHost(context.request()))));
        routes.add(
                RestRoute.get("listHosts", Api.HOSTS, "List the hosts that have joined")
                        .returns(HostInfo.Listing.class),
                this::list);
        routes.add(
                RestRoute.of(
                        HttpMethod.DELETE,
                        "revokeHost",
                        Api.HOSTS + "/:name",
                        "Revoke a host's credential and the tokens made there, and withdraw every invitation"),
                this::revoke);
    }

    private Future<Void> invite(RestExchange exchange) {
        HostInvitation.CreateRequest createRequest = exchange.body(HostInvitation.CreateRequest.class);
        if (!readView.serverIdentity().isHostAdministrator(exchange.caller())) {
            throw ErrorCode.UNAUTHORIZED.because("a host can act as any user, so only "
                    + readView.serverIdentity().user() + "@"
                    + readView.serverIdentity().host() + " may invite one");
        }
        if (ca == null) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "this cluster listens on loopback only; run 'partita down', then 'partita init'");
        }
        String pin = ca.fingerprint().text();
        long seconds = Objects.requireNonNullElse(createRequest.expiresIn(), DEFAULT_INVITATION_SECONDS);
        if (seconds < 1 || seconds > MAX_INVITATION_SECONDS) {
            throw ErrorCode.BAD_VALUE.about("expires_in").because("an invitation lasts from 1 second to 30 days");
        }
        Optional.ofNullable(createRequest.name()).ifPresent(this::requireValidName);
        readView.requireWritable();
        long expiresAt = readView.now() + seconds;
        return hostRegistry
                .invite(createRequest.name(), expiresAt)
                .compose(token -> exchange.respond(new HostInvitation(
                        conf.url().toString(),
                        conf.failover().stream().map(URI::toString).toList(),
                        token,
                        pin,
                        createRequest.name(),
                        expiresAt)));
    }

    private Future<Void> withdraw(RestExchange exchange) {
        requireManager(exchange);
        readView.requireWritable();
        return hostRegistry.withdrawInvitations().compose(done -> exchange.respond(new WriteResponse.Empty()));
    }

    private void join(RoutingContext context) {
        String token = RequestAuthenticator.bearerSecret(context.request()).orElse("");
        String name = context.queryParam(NAME.name()).get(0);
        hostRegistry.requireInvited(token, name);
        requireValidName(name);
        readView.requireWritable();
        hostRegistry
                .join(token, name)
                .onSuccess(credential -> {
                    LOG.info(
                            "Host {} has joined from {}",
                            name,
                            context.request().remoteAddress());
                    respond(
                            context,
                            201,
                            new HostInfo.JoinResponse(readView.view().server().name(), credential));
                })
                .onFailure(context::fail);
    }

    private Future<Void> list(RestExchange exchange) {
        requireManager(exchange);
        return exchange.respond(
                new HostInfo.Listing(hostRegistry.all().stream().map(this::info).toList()));
    }

    /** Invitations are withdrawn first, or the host could rejoin with the one that it has. */
    private Future<Void> revoke(RestExchange exchange) {
        requireManager(exchange);
        String name = exchange.pathParameter("name");
        JoinedHost host = hostRegistry
                .findByName(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_HOST.about(name).because("'partita host list' shows the hosts"));
        if (name.equalsIgnoreCase(readView.serverIdentity().host())) {
            throw ErrorCode.INVALID_REQUEST.because("the server runs on " + host.name());
        }
        readView.requireWritable();
        return hostRegistry
                .withdrawInvitations()
                .compose(withdrawn -> hostRegistry.revoke(host))
                .compose(revoked -> {
                    LOG.info(
                            "Host {} was revoked by {}",
                            host.name(),
                            exchange.caller().text());
                    links.disconnect(host);
                    return tokenRegistry.revokeMadeOn(host.name());
                })
                .compose(done -> exchange.respond(new WriteResponse.Empty()));
    }

    /**
     * A host name may not contain dots, because an access list entry with a domain also matches the name without it.
     */
    private void requireValidName(String name) {
        if (!name.matches("[A-Za-z0-9][\\w-]{0,62}") || name.equalsIgnoreCase("localhost")) {
            throw ErrorCode.BAD_VALUE
                    .about("name")
                    .because("a host's name has up to 63 letters, digits, - and _, and is not localhost");
        }
        if (Files.isDirectory(conf.home().momPriv(name))) {
            throw ErrorCode.NODE_EXISTS.because(
                    "node " + name + " belongs to the server's host; choose another --name");
        }
    }

    private void requireManager(RestExchange exchange) {
        if (!readView.roleOf(exchange.caller()).isAtLeast(Role.MANAGER)) {
            throw ErrorCode.UNAUTHORIZED.because("only managers see and change the cluster's hosts");
        }
    }

    private HostInfo info(JoinedHost host) {
        return new HostInfo(host.name(), host.isServer(), host.joinedAt(), host.revokedAt(), links.nodesOf(host));
    }

    private static void respond(RoutingContext context, int status, Object value) {
        RestExchange.send(context, status, json -> json.writeObject(value));
    }
}
