package org.partita.server.rest.service;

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
import org.partita.core.api.Invitation;
import org.partita.core.api.Receipt;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.home.PbsConf;
import org.partita.server.link.HostLinks;
import org.partita.server.rest.http.Authenticator;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.store.Host;
import org.partita.server.store.Hosts;
import org.partita.server.store.Tokens;
import org.partita.server.trust.ClusterCa;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The routes by which hosts are invited, join, and are listed and revoked. */
public record HostRoutes(
        Writer writer,
        PbsConf conf,
        @Nullable ClusterCa ca,
        Authenticator authenticator,
        Hosts hosts,
        Tokens tokens,
        HostLinks links) {
    private static final Logger LOG = LoggerFactory.getLogger(HostRoutes.class);
    private static final long USUAL_SECONDS = Duration.ofHours(1).toSeconds();
    private static final long LONGEST_SECONDS = Duration.ofDays(30).toSeconds();
    private static final Parameter<String> NAME = Parameter.of(
                    "name", AttributeType.TEXT, "The host's name, which is also its node's")
            .required();

    public void addTo(Routes routes) {
        routes.add(
                Route.post("invite", Api.INVITATIONS, "Make a token with which hosts can join")
                        .takes(Invitation.Wanted.class)
                        .answers(201, Invitation.class),
                this::invite);
        routes.add(
                Route.of(HttpMethod.DELETE, "withdrawInvitations", Api.INVITATIONS, "Withdraw every invitation"),
                this::withdraw);
        routes.addOpen(
                Route.post("join", Api.HOSTS, "Join the cluster, with an invitation's token as the bearer")
                        .with(NAME)
                        .answers(201, HostInfo.Welcome.class),
                this::join);
        routes.addUndeclared(
                Api.OWN_HOST, context -> answer(context, 200, info(authenticator.requireHost(context.request()))));
        routes.add(
                Route.get("listHosts", Api.HOSTS, "List the hosts that have joined")
                        .answers(HostInfo.All.class),
                this::list);
        routes.add(
                Route.of(
                        HttpMethod.DELETE,
                        "revokeHost",
                        Api.HOSTS + "/:name",
                        "Revoke a host's credential and the tokens made there, and withdraw every invitation"),
                this::revoke);
    }

    private Future<Void> invite(Exchange exchange) {
        Invitation.Wanted wanted = exchange.body(Invitation.Wanted.class);
        if (!writer.site().administersHost(exchange.caller())) {
            throw ErrorCode.UNAUTHORIZED.because("a host can act as any user, so only "
                    + writer.site().user() + "@" + writer.site().host() + " may invite one");
        }
        if (ca == null) {
            throw ErrorCode.INVALID_REQUEST.because(
                    "this cluster listens on loopback only; run 'partita down', then 'partita init'");
        }
        String pin = ca.pin().text();
        long seconds = Objects.requireNonNullElse(wanted.expiresIn(), USUAL_SECONDS);
        if (seconds < 1 || seconds > LONGEST_SECONDS) {
            throw ErrorCode.BAD_VALUE.about("expires_in").because("an invitation lasts from 1 second to 30 days");
        }
        Optional.ofNullable(wanted.name()).ifPresent(this::requireUsable);
        writer.requireWritable();
        long expiresAt = writer.now() + seconds;
        return hosts.invite(wanted.name(), expiresAt)
                .compose(token -> exchange.answer(new Invitation(
                        conf.url().toString(),
                        conf.failover().stream().map(URI::toString).toList(),
                        token,
                        pin,
                        wanted.name(),
                        expiresAt)));
    }

    private Future<Void> withdraw(Exchange exchange) {
        requireManager(exchange);
        writer.requireWritable();
        return hosts.withdrawInvitations().compose(done -> exchange.answer(new Receipt.Empty()));
    }

    private void join(RoutingContext context) {
        String token = Authenticator.secret(context.request()).orElse("");
        String name = context.queryParam(NAME.name()).get(0);
        hosts.requireInvited(token, name);
        requireUsable(name);
        writer.requireWritable();
        hosts.join(token, name)
                .onSuccess(credential -> {
                    LOG.info(
                            "Host {} has joined from {}",
                            name,
                            context.request().remoteAddress());
                    answer(
                            context,
                            201,
                            new HostInfo.Welcome(writer.view().server().name(), credential));
                })
                .onFailure(context::fail);
    }

    private Future<Void> list(Exchange exchange) {
        requireManager(exchange);
        return exchange.answer(
                new HostInfo.All(hosts.all().stream().map(this::info).toList()));
    }

    /** The invitations go first, or the host could join again with the one that it has. */
    private Future<Void> revoke(Exchange exchange) {
        requireManager(exchange);
        String name = exchange.pathParameter("name");
        Host host = hosts.named(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_HOST.about(name).because("'partita host list' shows the hosts"));
        if (name.equalsIgnoreCase(writer.site().host())) {
            throw ErrorCode.INVALID_REQUEST.because("the server runs on " + host.name());
        }
        writer.requireWritable();
        return hosts.withdrawInvitations()
                .compose(withdrawn -> hosts.revoke(host))
                .compose(revoked -> {
                    LOG.info(
                            "Host {} was revoked by {}",
                            host.name(),
                            exchange.caller().text());
                    links.cut(host);
                    return tokens.revokeMadeOn(host.name());
                })
                .compose(done -> exchange.answer(new Receipt.Empty()));
    }

    /** A name has no dots, since an entry of an access list with a domain also covers the name without. */
    private void requireUsable(String name) {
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

    private void requireManager(Exchange exchange) {
        if (!writer.role(exchange.caller()).covers(Role.MANAGER)) {
            throw ErrorCode.UNAUTHORIZED.because("only managers see and change the cluster's hosts");
        }
    }

    private HostInfo info(Host host) {
        return new HostInfo(host.name(), host.isServer(), host.joinedAt(), host.revokedAt(), links.nodesOf(host));
    }

    private static void answer(RoutingContext context, int status, Object value) {
        Exchange.send(context, status, json -> json.writeObject(value));
    }
}
