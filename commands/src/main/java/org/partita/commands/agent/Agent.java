package org.partita.commands.agent;

import io.netty.channel.socket.nio.NioChannelOption;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.net.NetSocketInternal;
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
import org.partita.commands.client.Client;
import org.partita.commands.client.Connections;
import org.partita.commands.client.Credential;
import org.partita.commands.invocation.Caller;
import org.partita.commands.relay.Dispatcher;
import org.partita.commands.relay.RelayLink;
import org.partita.commands.relay.Start;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.core.link.LocalSocket;
import org.partita.core.link.Way;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes relays on a Unix socket, and vouches to the server for the users that the kernel says they are. */
public final class Agent implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);
    private static final int MOST_LINKS = 10_000;
    private static final int THREADS_A_USER = 128;
    private static final int LINKS_A_USER = MOST_LINKS * 3 / 4;
    /** An input is on the heap about ten times over on its way to the server. */
    private static final long SPARE_INPUT_BYTES = Runtime.getRuntime().maxMemory() / 16;

    private final Dispatcher dispatcher;
    private final Connections connections;
    private final String hostCredential;
    private final NetServer listener;
    /** Each link has at most a few tasks under way, so MOST_LINKS bounds this too. */
    private final ExecutorService pool = Executors.newCachedThreadPool();

    private final UserThreads turns = new UserThreads(THREADS_A_USER);
    private final Budget budget = new Budget(SPARE_INPUT_BYTES, LINKS_A_USER);
    private final Callers callers;
    private int links;

    public Agent(Vertx vertx, PbsConf conf, String hostCredential, Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
        callers = new Callers(conf.home().hostName(), Callers::groupsOf, Clock.systemUTC());
        this.hostCredential = hostCredential;
        connections = new Connections(vertx, conf);
        Way.toAll(conf).stream().filter(Way.Network.class::isInstance).forEach(connections::warmUp);
        listener = vertx.createNetServer();
    }

    /** The caller holds the agent's lock. */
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
        Budget.Share share = budget.share();
        socket.exceptionHandler(reset -> socket.close());
        socket.closeHandler(none -> {
            links--;
            share.close();
            link.close();
        });
        if (++links > MOST_LINKS) {
            refuse(socket, link, "the agent already runs " + MOST_LINKS + " commands; try again later");
            return;
        }
        socket.handler(bytes -> receive(socket, link, share, bytes));
        pool.execute(() -> identify(socket, link, share));
    }

    private static void receive(NetSocket socket, RelayLink link, Budget.Share share, Buffer bytes) {
        try {
            share.charge(bytes.length());
            link.received(bytes);
        } catch (RuntimeException e) {
            refuse(socket, link, e instanceof Fatal ? e.getMessage() : "the agent got " + e.getMessage());
        }
    }

    /** Names are looked up here, off the event loop, because a directory service may be slow. */
    private void identify(NetSocket socket, RelayLink link, Budget.Share share) {
        try {
            UnixDomainPrincipal peer = ((NetSocketInternal) socket)
                    .channelHandlerContext()
                    .channel()
                    .config()
                    .getOption(NioChannelOption.of(ExtendedSocketOptions.SO_PEERCRED));
            share.belongsTo(peer.user().getName());
            Caller caller = callers.of(peer.user().getName(), peer.group().getName());
            // It has usually arrived by now, and then needs no other thread.
            var unused = link.start()
                    .thenAcceptAsync(
                            start -> run(socket, link, share, caller, start),
                            link.start().isDone() ? Runnable::run : pool);
        } catch (RuntimeException e) {
            if (!link.closed().isDone()) {
                refuse(socket, link, e instanceof Fatal ? e.getMessage() : "the agent cannot tell who calls: " + e);
            }
        }
    }

    private void run(NetSocket socket, RelayLink link, Budget.Share share, Caller caller, Start start) {
        try {
            Client server =
                    connections.as(Credential.vouching(hostCredential, caller).within(start.environment()));
            Executor inTurn = step -> turns.take(caller.user(), () -> {
                step.run();
                share.release();
            });
            Executor later = step -> pool.execute(() -> inTurn.execute(step));
            inTurn.execute(() -> dispatcher.run(link, start, caller, server, later));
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
