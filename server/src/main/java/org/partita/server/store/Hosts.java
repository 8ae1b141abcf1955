package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.home.PbsConf;
import org.partita.core.link.Way;

/** The hosts that have joined, and the invitations to join. Like tokens, they are stored as hashes and checked in memory. */
public final class Hosts {

    private final Queries queries;
    private final LongSupplier clock;
    private final OneAtATime turns;
    private final Host own;
    private final boolean networked;
    private final Map<String, Host> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Host> byHash = new HashMap<>();
    private final Map<String, Invited> invitations = new HashMap<>();

    private record Invited(@Nullable String name, long expiresAt) {}

    public Hosts(Vertx vertx, Queries queries, LongSupplier clock, PbsConf conf) {

        this.queries = queries;
        this.clock = clock;
        turns = new OneAtATime(vertx);
        own = new Host(
                conf.home().hostName(), Tokens.hash(conf.home().readCredential()), true, clock.getAsLong(), null);
        networked = Way.isSecure(conf.url());
    }

    /** The host that has this credential, which may have been revoked. */
    public Optional<Host> holding(String credential) {
        String hash = Tokens.hash(credential);
        return Optional.ofNullable(byHash.get(hash))
                .or(() -> Optional.of(own).filter(host -> host.sha256().equals(hash)));
    }

    public boolean isValid(Host host) {
        Host present = byHash.get(host.sha256());
        return host.sha256().equals(own.sha256()) || (present != null && !present.isRevoked());
    }

    public Optional<Host> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public boolean isRevoked(String name) {
        return named(name).filter(Host::isRevoked).isPresent();
    }

    /** In order of name. */
    public List<Host> all() {
        return List.copyOf(byName.values());
    }

    /** It also enrols this server's host, so that another server will know its daemons. */
    public Future<Void> load() {
        return turns.take(() -> queries.list("""
                        SELECT name, sha256, is_server, extract(epoch FROM joined_at)::int8, extract(epoch FROM revoked_at)::int8
                        FROM partita.hosts""", Tuple.tuple(), Hosts::host)
                .compose(hosts -> queries.list(
                                "SELECT sha256, name, extract(epoch FROM expires_at)::int8 FROM partita.invitations",
                                Tuple.tuple(),
                                row -> Map.entry(row.getString(0), new Invited(row.getString(1), row.getLong(2))))
                        .onSuccess(open -> {
                            Stream.of(byName, byHash, invitations).forEach(Map::clear);
                            hosts.forEach(this::remember);
                            open.forEach(each -> invitations.put(each.getKey(), each.getValue()));
                        }))
                .compose(loaded -> networked && !isEnrolled() ? store(own) : Future.succeededFuture()));
    }

    /** Answers with the invitation's token. */
    public Future<String> invite(@Nullable String name, long expiresAt) {
        return turns.take(() -> {
            long now = clock.getAsLong();
            invitations.values().removeIf(old -> old.expiresAt() <= now);
            Limit.INVITATIONS.check(invitations.size() + 1L);
            String token = "partita_join_" + Secrets.random();
            return queries.run("""
                            WITH expired AS (DELETE FROM partita.invitations WHERE expires_at <= to_timestamp($4::int8))
                            INSERT INTO partita.invitations (sha256, name, expires_at) VALUES ($1, $2, to_timestamp($3::int8))""", Tuple.of(Tokens.hash(token), name, expiresAt, now))
                    .onSuccess(stored -> invitations.put(Tokens.hash(token), new Invited(name, expiresAt)))
                    .map(token);
        });
    }

    public Future<Void> withdrawInvitations() {
        return turns.take(() -> queries.run("DELETE FROM partita.invitations", Tuple.tuple())
                .onSuccess(deleted -> invitations.clear())
                .mapEmpty());
    }

    public void requireInvited(String token, String name) {
        Invited invited = invitations.get(Tokens.hash(token));
        if (invited == null || invited.expiresAt() <= clock.getAsLong()) {
            throw ErrorCode.BAD_CREDENTIAL.because(
                    "the token is unknown, has expired or was withdrawn; get a new line with 'partita host invite'");
        }
        if (invited.name() != null && !invited.name().equals(name)) {
            throw ErrorCode.UNAUTHORIZED.because("the token admits only a host named " + invited.name());
        }
    }

    /** Answers with the new host's credential. A revoked host's name is free again. */
    public Future<String> join(String token, String name) {
        return turns.take(() -> {
            requireInvited(token, name);
            if (named(name).filter(host -> !host.isRevoked()).isPresent()) {
                throw ErrorCode.HOST_EXISTS
                        .about(name)
                        .because("give this host another --name, or first run 'partita host revoke " + name
                                + "' on the head node");
            }
            Limit.HOSTS.check(byName.size() + (byName.containsKey(name) ? 0L : 1L));
            String credential = Secrets.random();
            return store(new Host(name, Tokens.hash(credential), false, clock.getAsLong(), null))
                    .map(credential);
        });
    }

    public Future<Void> revoke(Host host) {
        return turns.take(() -> host.isRevoked()
                ? Future.succeededFuture()
                : store(new Host(host.name(), host.sha256(), host.isServer(), host.joinedAt(), clock.getAsLong())));
    }

    private boolean isEnrolled() {
        return named(own.name())
                .filter(host ->
                        host.isServer() && !host.isRevoked() && host.sha256().equals(own.sha256()))
                .isPresent();
    }

    /** It replaces a host of the same name, or one that has been renamed. */
    private Future<Void> store(Host host) {
        return queries.run(
                        """
                        WITH renamed AS (DELETE FROM partita.hosts WHERE sha256 = $2 AND lower(name) <> lower($1))
                        INSERT INTO partita.hosts (name, sha256, is_server, joined_at, revoked_at)
                        VALUES ($1, $2, $3, to_timestamp($4::int8), to_timestamp($5::int8))
                        ON CONFLICT (lower(name)) DO UPDATE SET (name, sha256, is_server, joined_at, revoked_at) =
                            (excluded.name, excluded.sha256, excluded.is_server, excluded.joined_at, excluded.revoked_at)""", Tuple.of(host.name(), host.sha256(), host.isServer(), host.joinedAt(), host.revokedAt()))
                .onSuccess(stored -> remember(host))
                .mapEmpty();
    }

    private void remember(Host host) {
        named(host.name()).ifPresent(earlier -> byHash.remove(earlier.sha256()));
        Optional.ofNullable(byHash.put(host.sha256(), host)).ifPresent(earlier -> byName.remove(earlier.name()));
        byName.put(host.name(), host);
    }

    private static Host host(Row row) {
        return new Host(row.getString(0), row.getString(1), row.getBoolean(2), row.getLong(3), row.getLong(4));
    }
}
