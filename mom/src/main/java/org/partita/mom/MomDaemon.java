package org.partita.mom;

import io.vertx.core.Context;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.api.Api;
import org.partita.core.cluster.Hardware;
import org.partita.core.error.Fatal;
import org.partita.core.home.Slimming;
import org.partita.core.link.Link;
import org.partita.core.link.Loops;
import org.partita.core.link.PortHold;
import org.partita.core.link.Way;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;
import org.partita.mom.config.LoadLimit;
import org.partita.mom.config.MomConfig;
import org.partita.mom.contain.Containment;
import org.partita.mom.hook.HookedShepherds;
import org.partita.mom.hook.NodeHooks;
import org.partita.mom.hook.PeriodicHooks;
import org.partita.mom.launch.Site;
import org.partita.mom.run.Mom;
import org.partita.mom.run.Timers;
import org.partita.mom.spool.Launcher;
import org.partita.mom.spool.Spool;
import org.partita.mom.spool.SpooledShepherds;
import org.partita.mom.spool.Streams;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins the mom to its link, its launcher and the real clock, all on one event loop. */
final class MomDaemon implements Link.Listener<ToMom> {
    private static final Logger LOG = LoggerFactory.getLogger(MomDaemon.class);
    private static final Duration CONFIG_PERIOD = Duration.ofSeconds(5);

    private final Context loop;
    private final Link<ToMom, FromMom> link;
    private final Launcher launcher;
    private final NodeHooks hooks;
    private final PeriodicHooks periodic;
    private final HookedShepherds hooked;
    private final GpuWatch gpus;
    private final Supplier<MomConfig> config;
    private final LoadLimit loadLimit;
    private final Mom mom;
    private final Streams streams;
    private final RequeueDeadline deadline;
    private final CutOffWatch cutOff;
    private final CompletableFuture<Throwable> failure = new CompletableFuture<>();
    private final CompletableFuture<Boolean> stopConfirmed = new CompletableFuture<>();
    private Hardware reported;
    private boolean isConnected;
    private boolean isStopping;

    MomDaemon(Site site, Spool spool, Hardware hardware, Containment containment) {
        Vertx vertx = Loops.create();
        Slimming.start(vertx);
        Context context = vertx.getOrCreateContext();
        Timers timers = new LoopTimers(vertx);
        loop = context;
        link = new Link<>(vertx, site.conf(), Api.MOM_LINK, ToMom.class);
        // Jobs, and their tokens, outlive the server and the agent.
        PortHold.start(site.conf());
        Executor onLoop = task -> context.runOnContext(none -> task.run());
        launcher = new Launcher(site.shepherdProgram(), spool.jobs(), onLoop);
        hooks = new NodeHooks(site, onLoop, link::send);
        periodic = new PeriodicHooks(hooks, timers, onLoop);
        hooked = new HookedShepherds(
                site, new SpooledShepherds(site, spool, launcher, containment, timers), hooks, timers, onLoop);
        gpus = new GpuWatch(containment, hardware);
        config = site.config();
        loadLimit = new LoadLimit(hardware.pcpus(), LoadLimit::ofThisHost);
        reported = hardware();
        mom = new Mom(site.node(), reported, hooked, timers, link::send);
        streams = new Streams(vertx, spool, launcher);
        deadline = new RequeueDeadline(site.conf().home().requeueDeadline(site.node()));
        cutOff = new CutOffWatch(deadline, RequeueDeadline::nowMillis, Way.toAll(site.conf()));
    }

    /** Never returns. After an unforeseen failure the mom stops, since a new one recovers every run from the spool. */
    void run() {

        loop.exceptionHandler(failure::complete);
        loop.runOnContext(none -> {
            launcher.start(hooked.before(mom::shepherdLeft));
            mom.recover();
            periodic.update();
            streams.recover();
            link.start(this);
            cutOff.start(loop);
            gpus.start(loop.owner(), changed -> report());
            loop.owner().setPeriodic(CONFIG_PERIOD.toMillis(), id -> followConfig());
            loop.owner()
                    .setPeriodic(RequeueDeadline.RENEWAL.toMillis(), id -> link.send(new FromMom.AskRequeueDelay()));
        });
        Throwable cause = failure.join();
        LOG.error("Stopping", cause);
        throw cause instanceof Fatal fatal ? fatal : new Fatal("stopped by " + cause + "; its log has more", cause);
    }

    /** Call it from any thread. It completes when the server has answered, or at once if that is away. */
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
            periodic.update();
            report();
        } else if (order instanceof ToMom.RequeueDelay delay) {
            cutOff.serverAnswered();
            if (!stopConfirmed.isDone()) {
                deadline.renew(delay.seconds());
            }
        } else if (order instanceof ToMom.Quit) {
            deadline.lift();
            if (!isStopping) {
                LOG.info("Stopped by qterm");
                System.exit(0);
            }
            stopConfirmed.complete(true);
        } else if (order instanceof ToMom.Dismissed dismissed) {
            failure.complete(new Fatal(dismissed.why()));
        } else if (order instanceof ToMom.OnStream question) {
            streams.answer(question).onSuccess(result -> link.send(new FromMom.Answer(question.id(), result)));
        } else {
            mom.received(order);
        }
    }

    @Override
    public void disconnected() {
        isConnected = false;
        cutOff.linkClosed();
        // Jobs go on, and the next Hello says what became of them.
        hooks.disconnected();
    }

    private void followConfig() {
        if (hooks.takeOffered()) {
            periodic.update();
        }
        report();
    }

    private void report() {
        Hardware present = hardware();
        if (!present.equals(reported)) {
            reported = present;
            mom.hardwareChanged(present);
        }
    }

    private Hardware hardware() {
        MomConfig present = config.get();
        return gpus.hardware()
                .with(new Hardware.Advice(
                        loadLimit.check(present).orElse(null),
                        Stream.concat(present.refusals().stream(), hooks.refusals().stream())
                                .toList()));
    }

    private record LoopTimers(Vertx vertx) implements Timers {
        @Override
        public long epochSeconds() {
            return Instant.now().getEpochSecond();
        }

        @Override
        public void after(Duration delay, Runnable task) {
            vertx.setTimer(delay.toMillis(), id -> task.run());
        }
    }
}
