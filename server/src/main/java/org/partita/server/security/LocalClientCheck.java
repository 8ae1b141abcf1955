package org.partita.server.security;

import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.util.AttributeKey;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jdk.net.ExtendedSocketOptions;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.process.DaemonThreadPools;
import org.partita.server.os.OsAccount;

/**
 * Makes a secret of a cluster without TLS useless to another user. Anyone can listen on the port while the cluster is stopped, and
 * collect what clients send. All of such a cluster's clients are on this machine, though, so the kernel says who they are. The check
 * holds on the Unix socket too, where a secret could be replayed as well. It belongs to the server's event loop.
 */
public final class LocalClientCheck {
    private static final String ANYONE = "*";
    private static final AttributeKey<Future<ClientAccount>> ACCOUNT = AttributeKey.valueOf("client account");

    /** The kernel's tables give a uid, and the JDK's peer credentials a name. */
    private record ClientAccount(String id, boolean isUid) {}

    private final Context loop;
    private final UserDirectory users;
    private final Supplier<List<String>> proxies;
    private final List<ClientAccount> rootAndOwner;
    private final TcpClients tcpClients = new TcpClients(DaemonThreadPools.create(1, "tcp clients"));

    /** The JDK asks the name service for a peer's name, which may block. */
    private final Executor threads = DaemonThreadPools.create(8, "socket clients");

    public LocalClientCheck(Context loop, UserDirectory users, Supplier<List<String>> proxies) {
        this.loop = loop;
        this.users = users;
        this.proxies = proxies;
        OsAccount self = OsAccount.current();
        rootAndOwner = List.of(
                new ClientAccount("0", true),
                new ClientAccount("root", false),
                new ClientAccount(Integer.toString(self.uid()), true),
                new ClientAccount(self.name(), false));
    }

    /**
     * Fails unless a connection's client is the secret's user, root, the server's own account or one of token_proxies.
     *
     * @param user none for a host's credential, with which a client can claim any name
     */
    public Future<Void> require(Channel connection, @Nullable String user) {
        List<String> listed = proxies.get();
        if (listed.contains(ANYONE)) {
            return Future.succeededFuture();
        }
        return accountOf(connection).compose(client -> {
            if (rootAndOwner.contains(client)) {
                return Future.succeededFuture();
            }
            Future<Boolean> allowed = Future.succeededFuture(false);
            for (String name :
                    Stream.concat(Stream.ofNullable(user), listed.stream()).toList()) {
                allowed = allowed.compose(found -> found ? Future.succeededFuture(true) : isUser(client, name));
            }
            return allowed.compose(found -> found
                    ? Future.succeededFuture()
                    : Future.failedFuture(ErrorCode.BAD_CREDENTIAL.because("without TLS, a secret works only for its"
                            + " own user, and this connection is from " + (client.isUid() ? "uid " : "") + client.id()
                            + "; a manager can list a portal's account in " + Server.TOKEN_PROXIES.name())));
        });
    }

    private Future<Boolean> isUser(ClientAccount client, String name) {
        return client.isUid()
                ? users.uidOf(name).map(Optional.of(client.id())::equals)
                : Future.succeededFuture(client.id().equals(name));
    }

    private Future<ClientAccount> accountOf(Channel connection) {
        Future<ClientAccount> known = connection.attr(ACCOUNT).get();
        if (known == null || known.failed()) {
            // The addresses of a connection that has ended may be someone else's by now.
            known = Future.fromCompletionStage(lookUp(connection), loop)
                    .otherwise(Optional.empty())
                    .map(found -> found.filter(client -> !client.isUid() || connection.isActive())
                            .orElseThrow(() -> ErrorCode.BAD_CREDENTIAL.because("without TLS, a secret works only for"
                                    + " its own user, and this machine does not say whose this connection is")));
            connection.attr(ACCOUNT).set(known);
        }
        return known;
    }

    private CompletableFuture<Optional<ClientAccount>> lookUp(Channel connection) {
        if (connection.remoteAddress() instanceof InetSocketAddress client) {
            return tcpClients
                    .uidOf(client, connection.localAddress())
                    .thenApply(found -> found.map(uid -> new ClientAccount(uid, true)));
        }
        return CompletableFuture.supplyAsync(
                () -> Optional.ofNullable(
                                connection.config().getOption(NioChannelOption.of(ExtendedSocketOptions.SO_PEERCRED)))
                        .map(peer -> new ClientAccount(peer.user().getName(), false)),
                threads);
    }
}
