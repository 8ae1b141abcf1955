package org.partita.server.security;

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
import org.partita.core.error.InputLimit;
import org.partita.core.home.PbsConf;
import org.partita.core.link.ServerEndpoint;
import org.partita.server.store.AsyncSerializer;
import org.partita.server.store.QueryPool;

/**
 * The hosts that have joined, and the invitations to join. As with tokens, only hashes of their secrets are stored, and
 * they are checked in memory.
 */
public final class HostRegistry {

    private final QueryPool queryPool;
    private final LongSupplier clock;
    private final AsyncSerializer serializer;
    private final JoinedHost serverHost;
    private final boolean networked;
    private final Map<String, JoinedHost> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, JoinedHost> byHash = new HashMap<>();
    private final Map<String, PendingInvitation> invitations = new HashMap<>();

    private record PendingInvitation(@Nullable String name, long expiresAt) {}

    public HostRegistry(Vertx vertx, QueryPool queryPool, LongSupplier clock, PbsConf conf) {

        this.queryPool = queryPool;
        this.clock = clock;
        serializer = new AsyncSerializer(vertx);
        serverHost = new JoinedHost(
                conf.home().hostName(),
                TokenRegistry.hash(conf.home().readCredential()),
                true,
                clock.getAsLong(),
                null);
        networked = ServerEndpoint.isSecure(conf.url());
    }

    /** Returns the host that has this credential, even if it has been revoked. */
    public Optional<JoinedHost> findByCredential(String credential) {
        String hash = TokenRegistry.hash(credential);
        return Optional.ofNullable(byHash.get(hash))
                .or(() -> Optional.of(serverHost).filter(host -> host.sha256().equals(hash)));
    }

    public boolean isValid(JoinedHost host) {
        JoinedHost present = byHash.get(host.sha256());
        return host.sha256().equals(serverHost.sha256()) || (present != null && !present.isRevoked());
    }

    public Optional<JoinedHost> findByName(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public boolean isRevoked(String name) {
        return findByName(name).filter(JoinedHost::isRevoked).isPresent();
    }

    /** Returns the hosts in order of name. */
    public List<JoinedHost> all() {
        return List.copyOf(byName.values());
    }

    /**
     * Loads the hosts and invitations. It also registers this server's host, so that another server will recognise its
     * daemons.
     */
    public Future<Void> load() {
        return serializer.submit(() -> queryPool
                .list("""
                        SELECT name, sha256, is_server, extract(epoch FROM joined_at)::int8, extract(epoch FROM revoked_at)::int8
                        FROM partita.hosts""", Tuple.tuple(), HostRegistry::host)
                .compose(hosts -> queryPool
                        .list(
                                "SELECT sha256, name, extract(epoch FROM expires_at)::int8 FROM partita.invitations",
                                Tuple.tuple(),
                                row -> Map.entry(
                                        row.getString(0), new PendingInvitation(row.getString(1), row.getLong(2))))
                        .onSuccess(open -> {
                            Stream.of(byName, byHash, invitations).forEach(Map::clear);
                            hosts.forEach(this::cache);
                            open.forEach(each -> invitations.put(each.getKey(), each.getValue()));
                        }))
                .compose(loaded ->
                        networked && !isServerHostRegistered() ? store(serverHost) : Future.succeededFuture()));
    }

    /** Returns the invitation's token. */
    public Future<String> invite(@Nullable String name, long expiresAt) {
        return serializer.submit(() -> {
            long now = clock.getAsLong();
            invitations.values().removeIf(old -> old.expiresAt() <= now);
            InputLimit.INVITATIONS.check(invitations.size() + 1L);
            String token = "partita_join_" + ClusterSecrets.randomSecret();
            return queryPool
                    .update("""
                            WITH expired AS (DELETE FROM partita.invitations WHERE expires_at <= to_timestamp($4::int8))
                            INSERT INTO partita.invitations (sha256, name, expires_at) VALUES ($1, $2, to_timestamp($3::int8))""", Tuple.of(TokenRegistry.hash(token), name, expiresAt, now))
                    .onSuccess(stored ->
                            invitations.put(TokenRegistry.hash(token), new PendingInvitation(name, expiresAt)))
                    .map(token);
        });
    }

    public Future<Void> withdrawInvitations() {
        return serializer.submit(() -> queryPool
                .update("DELETE FROM partita.invitations", Tuple.tuple())
                .onSuccess(deleted -> invitations.clear())
                .mapEmpty());
    }

    public void requireInvited(String token, String name) {
        PendingInvitation pendingInvitation = invitations.get(TokenRegistry.hash(token));
        if (pendingInvitation == null || pendingInvitation.expiresAt() <= clock.getAsLong()) {
            throw ErrorCode.BAD_CREDENTIAL.because(
                    "the token is unknown, has expired or was withdrawn; get a new line with 'partita host invite'");
        }
        if (pendingInvitation.name() != null && !pendingInvitation.name().equals(name)) {
            throw ErrorCode.UNAUTHORIZED.because("the token admits only a host named " + pendingInvitation.name());
        }
    }

    /** Returns the new host's credential. The name of a revoked host may be used again. */
    public Future<String> join(String token, String name) {
        return serializer.submit(() -> {
            requireInvited(token, name);
            if (findByName(name).filter(host -> !host.isRevoked()).isPresent()) {
                throw ErrorCode.HOST_EXISTS
                        .about(name)
                        .because("give this host another --name, or first run 'partita host revoke " + name
                                + "' on the head node");
            }
            InputLimit.HOSTS.check(byName.size() + (byName.containsKey(name) ? 0L : 1L));
            String credential = ClusterSecrets.randomSecret();
            return store(new JoinedHost(name, TokenRegistry.hash(credential), false, clock.getAsLong(), null))
                    .map(credential);
        });
    }

    public Future<Void> revoke(JoinedHost host) {
        return serializer.submit(() -> host.isRevoked()
                ? Future.succeededFuture()
                : store(new JoinedHost(
                        host.name(), host.sha256(), host.isServer(), host.joinedAt(), clock.getAsLong())));
    }

    private boolean isServerHostRegistered() {
        return findByName(serverHost.name())
                .filter(host ->
                        host.isServer() && !host.isRevoked() && host.sha256().equals(serverHost.sha256()))
                .isPresent();
    }

    /** Replaces any host with the same name, or with the same credential under an earlier name. */
    private Future<Void> store(JoinedHost host) {
        return queryPool
                .update("""
                        WITH renamed AS (DELETE FROM partita.hosts WHERE sha256 = $2 AND lower(name) <> lower($1))
                        INSERT INTO partita.hosts (name, sha256, is_server, joined_at, revoked_at)
                        VALUES ($1, $2, $3, to_timestamp($4::int8), to_timestamp($5::int8))
                        ON CONFLICT (lower(name)) DO UPDATE SET (name, sha256, is_server, joined_at, revoked_at) =
                            (excluded.name, excluded.sha256, excluded.is_server, excluded.joined_at, excluded.revoked_at)""", Tuple.of(host.name(), host.sha256(), host.isServer(), host.joinedAt(), host.revokedAt()))
                .onSuccess(stored -> cache(host))
                .mapEmpty();
    }

    private void cache(JoinedHost host) {
        findByName(host.name()).ifPresent(earlier -> byHash.remove(earlier.sha256()));
        Optional.ofNullable(byHash.put(host.sha256(), host)).ifPresent(earlier -> byName.remove(earlier.name()));
        byName.put(host.name(), host);
    }

    private static JoinedHost host(Row row) {
        return new JoinedHost(row.getString(0), row.getString(1), row.getBoolean(2), row.getLong(3), row.getLong(4));
    }
}
