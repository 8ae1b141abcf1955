package org.partita.mom;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.error.FatalException;
import org.partita.core.home.IdleGc;
import org.partita.core.link.EventLoopTimers;
import org.partita.core.link.PortGuard;
import org.partita.core.link.ReconnectingLink;
import org.partita.core.link.ServerEndpoint;
import org.partita.core.link.VertxFactory;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.config.LoadLimit;
import org.partita.mom.config.MomConfig;
import org.partita.mom.contain.JobContainment;
import org.partita.mom.hook.HookedShepherds;
import org.partita.mom.hook.NodeHooks;
import org.partita.mom.hook.PeriodicHooks;
import org.partita.mom.launch.NodeContext;
import org.partita.mom.run.Mom;
import org.partita.mom.spool.MomSpool;
import org.partita.mom.spool.NodeStreams;
import org.partita.mom.spool.ShepherdLauncher;
import org.partita.mom.spool.SpooledShepherds;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects the mom to its server link, its shepherd launcher and the real clock, all on one event loop. */
final class MomDaemon implements ReconnectingLink.Listener<ToMom> {
    private static final Logger LOG = LoggerFactory.getLogger(MomDaemon.class);
    private static final Duration CONFIG_PERIOD = Duration.ofSeconds(5);

    private final Context loop;
    private final ReconnectingLink<ToMom, FromMom> link;
    private final ShepherdLauncher launcher;
    private final NodeHooks hooks;
    private final PeriodicHooks periodicHooks;
    private final HookedShepherds hookedShepherds;
    private final GpuMonitor gpuMonitor;
    private final Supplier<MomConfig> config;
    private final LoadLimit loadLimit;
    private final Mom mom;
    private final NodeStreams streams;
    private final RequeueDeadline requeueDeadline;
    private final ServerReachabilityProbe cutOff;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stopConfirmed = new CompletableFuture<>();
    private NodeHardware reported;
    private boolean isConnected;
    private boolean isStopping;

    MomDaemon(NodeContext nodeContext, MomSpool spool, NodeHardware hardware, JobContainment containment) {
        Vertx vertx = VertxFactory.create();
        IdleGc.start(vertx);
        Context context = vertx.getOrCreateContext();
        Timers timers = new EventLoopTimers(vertx);
        loop = context;
        link = new ReconnectingLink<>(vertx, nodeContext.conf(), Api.MOM_LINK, ToMom.class);
        // Jobs and their tokens outlive the server and the agent, so the mom also guards the port.
        PortGuard.start(nodeContext.conf());
        Executor onLoop = task -> context.runOnContext(none -> task.run());
        launcher = new ShepherdLauncher(nodeContext.shepherdProgram(), spool.jobsDirectory(), onLoop);
        hooks = new NodeHooks(nodeContext, onLoop, link::send);
        periodicHooks = new PeriodicHooks(hooks, timers, onLoop);
        hookedShepherds = new HookedShepherds(
                nodeContext,
                new SpooledShepherds(nodeContext, spool, launcher, containment, timers),
                hooks,
                timers,
                onLoop);
        gpuMonitor = new GpuMonitor(containment, hardware);
        config = nodeContext.config();
        loadLimit = new LoadLimit(hardware.pcpus(), LoadLimit::ofThisHost);
        reported = hardware();
        mom = new Mom(nodeContext.node(), reported, hookedShepherds, timers, link::send);
        streams = new NodeStreams(vertx, spool, launcher);
        requeueDeadline = new RequeueDeadline(nodeContext.conf().home().requeueDeadlineFile(nodeContext.node()));
        cutOff = new ServerReachabilityProbe(
                requeueDeadline, RequeueDeadline::nowMillis, ServerEndpoint.allOf(nodeContext.conf()));
    }

    /** Never returns. The mom exits on any unexpected failure, since a new one recovers every run from the spool. */
    void run() {

        loop.exceptionHandler(failure::complete);
        loop.runOnContext(none -> {
            launcher.start(hookedShepherds.wrapExitListener(mom::shepherdExited));
            mom.recover();
            periodicHooks.update();
            streams.recover();
            link.start(this);
            cutOff.start(loop);
            gpuMonitor.start(loop.owner(), changed -> report());
            loop.owner().setPeriodic(CONFIG_PERIOD.toMillis(), id -> followConfig());
            loop.owner()
                    .setPeriodic(
                            RequeueDeadline.RENEWAL_INTERVAL.toMillis(),
                            id -> link.send(new FromMom.AskRequeueDelay()));
        });
        Throwable cause = failure.join();
        LOG.error("Stopping", cause);
        throw cause instanceof FatalException fatalException
                ? fatalException
                : new FatalException("stopped by " + cause + "; its log has more", cause);
    }

    /**
     * Tells the server that the mom is stopping. Any thread may call it. The future completes when the server has
     * answered, and fails at once if the mom is not connected.
     */
    CompletableFuture<?> announceStop() {
        loop.runOnContext(none -> {
            isStopping = true;
            mom.announceStop();
            if (!isConnected) {
                stopConfirmed.completeExceptionally(new IOException("the server is away"));
            }
        });
        return stopConfirmed;
    }

    @Override
    public void connected() {
        isConnected = true;
        mom.connected();
        link.send(new FromMom.AskRequeueDelay());
    }

    @Override
    public void received(ToMom order) {
        if (order instanceof ToMom.Hooks given) {
            hooks.replace(given.hooks());
            periodicHooks.update();
            report();
        } else if (order instanceof ToMom.RequeueDelay delay) {
            cutOff.serverAnswered();
            if (!stopConfirmed.isDone()) {
                requeueDeadline.renew(delay.seconds());
            }
        } else if (order instanceof ToMom.Quit) {
            requeueDeadline.clear();
            if (!isStopping) {
                LOG.info("Stopped by qterm");
                System.exit(0);
            }
            stopConfirmed.complete(true);
        } else if (order instanceof ToMom.Dismissed dismissed) {
            failure.complete(new FatalException(dismissed.why()));
        } else if (order instanceof ToMom.StreamRequest question) {
            streams.handle(question).onSuccess(result -> link.send(new FromMom.StreamResponse(question.id(), result)));
        } else {
            mom.received(order);
        }
    }

    @Override
    public void disconnected() {
        isConnected = false;
        cutOff.linkClosed();
        // Jobs keep running, and the next Hello reports their state.
        hooks.disconnected();
    }

    private void followConfig() {
        if (hooks.takeOffered()) {
            periodicHooks.update();
        }
        report();
    }

    private void report() {
        NodeHardware present = hardware();
        if (!present.equals(reported)) {
            reported = present;
            mom.hardwareChanged(present);
        }
    }

    private NodeHardware hardware() {
        MomConfig present = config.get();
        return gpuMonitor
                .hardware()
                .with(new NodeHardware.Advice(
                        loadLimit.check(present).orElse(null),
                        Stream.concat(present.refusals().stream(), hooks.refusals().stream())
                                .toList()));
    }
}
