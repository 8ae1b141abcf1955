package org.partita.commands.agent;

import io.netty.channel.socket.nio.NioChannelOption;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import jdk.net.ExtendedSocketOptions;
import jdk.net.UnixDomainPrincipal;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ClientCredential;
import org.partita.client.http.ConnectionPool;
import org.partita.commands.invocation.CommandCaller;
import org.partita.commands.relay.CommandDispatcher;
import org.partita.commands.relay.RelayLink;
import org.partita.commands.relay.StartFrame;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxInternals;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Accepts relay connections on a Unix socket and runs their commands. It learns each caller from the socket's peer
 * credentials, and vouches for that user to the server.
 */
public final class CommandAgent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CommandAgent.class);
    private static final int MAX_LINKS = 10_000;
    private static final int MAX_THREADS_PER_USER = 128;
    private static final int MAX_LINKS_PER_USER = MAX_LINKS * 3 / 4;
    /** An input is copied on the heap about ten times on its way to the server. */
    private static final long MAX_BUFFERED_INPUT_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final CommandDispatcher dispatcher;
    private final ConnectionPool connections;
    private final String hostCredential;
    private final NetServer listener;
    /** Each link has at most a few tasks in progress, so {@link #MAX_LINKS} also bounds this pool. */
    private final ExecutorService pool = Executors.newCachedThreadPool();

    private final UserThreadLimiter threadLimiter = new UserThreadLimiter(MAX_THREADS_PER_USER);
    private final AgentQuota quota = new AgentQuota(MAX_BUFFERED_INPUT_BYTES, MAX_LINKS_PER_USER);
    private final CallerResolver callerResolver;
    private int openLinks;

    public CommandAgent(Vertx vertx, PbsConf conf, String hostCredential, CommandDispatcher dispatcher) {
        this.dispatcher = dispatcher;
        callerResolver = new CallerResolver(conf.home().hostName(), CallerResolver::groupsOf, Clock.systemUTC());
        this.hostCredential = hostCredential;
        connections = new ConnectionPool(vertx, conf);
        ServerEndpoint.allOf(conf).stream()
                .filter(ServerEndpoint.Tcp.class::isInstance)
                .forEach(connections::warmUp);
        listener = vertx.createNetServer();
    }

    /** The calling code must hold the agent's lock. */
    public void listen(Path socket) {
        new LocalSocket(socket)
                .listen(listener.connectHandler(this::accept)::listen)
                .await();
    }

    @Override
    public void close() {
        listener.close().await();
        pool.shutdown();
    }

    private void accept(NetSocket socket) {
        RelayLink link =
                new RelayLink(bytes -> socket.write(bytes).toCompletionStage().toCompletableFuture());
        AgentQuota.CommandUsage usage = quota.newCommand();
        socket.exceptionHandler(reset -> socket.close());
        socket.closeHandler(none -> {
            openLinks--;
            usage.close();
            link.close();
        });
        if (++openLinks > MAX_LINKS) {
            refuse(socket, link, "the agent already runs " + MAX_LINKS + " commands; try again later");
            return;
        }
        socket.handler(bytes -> receive(socket, link, usage, bytes));
        pool.execute(() -> identifyCaller(socket, link, usage));
    }

    private static void receive(NetSocket socket, RelayLink link, AgentQuota.CommandUsage usage, Buffer bytes) {
        try {
            usage.charge(bytes.length());
            link.onBytes(bytes);
        } catch (RuntimeException e) {
            refuse(socket, link, e instanceof FatalException ? e.getMessage() : "the agent got " + e.getMessage());
        }
    }

    /** Names are looked up here, off the event loop, because a directory service may be slow. */
    private void identifyCaller(NetSocket socket, RelayLink link, AgentQuota.CommandUsage usage) {
        try {
            UnixDomainPrincipal peer = VertxInternals.nettyContextOf(socket)
                    .channel()
                    .config()
                    .getOption(NioChannelOption.of(ExtendedSocketOptions.SO_PEERCRED));
            usage.assignTo(peer.user().getName());
            CommandCaller caller =
                    callerResolver.resolve(peer.user().getName(), peer.group().getName());
            // The start frame has usually arrived by now, and then no other thread is needed.
            var unused = link.startFrame()
                    .thenAcceptAsync(
                            startFrame -> run(socket, link, usage, caller, startFrame),
                            link.startFrame().isDone() ? Runnable::run : pool);
        } catch (RuntimeException e) {
            if (!link.closed().isDone()) {
                refuse(
                        socket,
                        link,
                        e instanceof FatalException ? e.getMessage() : "the agent cannot tell who calls: " + e);
            }
        }
    }

    private void run(
            NetSocket socket,
            RelayLink link,
            AgentQuota.CommandUsage usage,
            CommandCaller caller,
            StartFrame startFrame) {
        try {
            ApiClient server = connections.clientFor(
                    ClientCredential.onBehalfOf(hostCredential, caller.user(), caller.groups(), caller.host())
                            .withJobToken(startFrame.environment()));
            Executor limited = step -> threadLimiter.runOrEnqueue(caller.user(), () -> {
                step.run();
                usage.release();
            });
            Executor laterSteps = step -> pool.execute(() -> limited.execute(step));
            limited.execute(() -> dispatcher.run(link, startFrame, caller, server, laterSteps));
        } catch (RuntimeException e) {
            refuse(socket, link, "the agent cannot run this command: " + e);
        }
    }

    private static void refuse(NetSocket socket, RelayLink link, @Nullable String reason) {
        LOG.warn("Refused a relay: {}", reason);
        socket.handler(ignored -> {});
        var unused = link.fail("partita: " + reason).whenComplete((sent, failure) -> socket.close());
        link.close();
    }
}
