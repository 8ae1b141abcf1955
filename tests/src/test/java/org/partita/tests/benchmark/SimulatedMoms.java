package org.partita.tests.benchmark;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.partita.core.api.Api;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.home.PbsConf;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.link.ReconnectingLink;
import org.partita.core.link.VertxFactory;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;

/** Moms that speak the real protocol, each on its own link, but start no processes. */
final class SimulatedMoms implements AutoCloseable {
    /** A job whose name starts with this runs until it is deleted. Any other job ends as soon as it has started. */
    static final String LONG_RUNNING_PREFIX = "lasting";

    private static final int MAX_CONCURRENT_CONNECTS = 100;
    private static final long MEMORY_BYTES = 256L << 30;

    private final Vertx vertx = Vertx.vertx(VertxFactory.options().setMaxEventLoopExecuteTime(Long.MAX_VALUE));
    private final Context loop = vertx.getOrCreateContext();
    private final PbsConf conf;
    private final AtomicLong finished = new AtomicLong();

    SimulatedMoms(Path home) {
        conf = PbsConf.read(home.resolve("pbs.conf"));
    }

    /** Connects the moms n0, n1 and so on. If there are vnodes, ncpus is the number of CPUs of each vnode. */
    void connect(int moms, int vnodes, int ncpus) {
        ConcurrentRepeater.times(
                moms, MAX_CONCURRENT_CONNECTS, loop, index -> new SimulatedMom("n" + index, vnodes, ncpus).start());
    }

    /**
     * Pauses all the moms until the returned future is completed. In a real cluster, their failed attempts to reconnect
     * would not use the server's cores.
     */
    CompletableFuture<Void> freeze() {
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        loop.runOnContext(none -> thaw.join());
        return thaw;
    }

    /** Returns how many job ends the server has committed. */
    long finished() {
        return finished.get();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private final class SimulatedMom implements ReconnectingLink.Listener<ToMom> {
        private final ReconnectingLink<ToMom, FromMom> link =
                new ReconnectingLink<>(vertx, conf, Api.MOM_LINK, ToMom.class);
        private final Promise<Void> greeted = Promise.promise();
        private final Set<RunId> running = new LinkedHashSet<>();
        private final Map<RunId, FromMom.Ended> ended = new LinkedHashMap<>();
        private final NodeHardware hardware;

        SimulatedMom(String name, int vnodes, int ncpus) {
            List<NodeHardware.Vnode> parts = IntStream.range(0, vnodes)
                    .mapToObj(i -> new NodeHardware.Vnode(
                            name + "[" + i + "]", ncpus, MEMORY_BYTES, NodeHardware.DeviceCounts.NONE))
                    .toList();
            boolean whole = parts.isEmpty();
            hardware = new NodeHardware(
                    name,
                    "linux",
                    ncpus * Math.max(1, vnodes),
                    whole ? ncpus : 0,
                    whole ? MEMORY_BYTES : 0,
                    "simulated",
                    "first",
                    NodeHardware.DeviceCounts.NONE,
                    "",
                    parts);
        }

        Future<Void> start() {
            link.start(this);
            vertx.setPeriodic(
                    FromMom.RunInventory.PERIOD.toMillis(),
                    timer -> link.send(new FromMom.RunInventory(
                            running.stream()
                                    .map(run -> new FromMom.ActiveRun(run, RunMode.RUNNING, false))
                                    .toList(),
                            List.copyOf(ended.values()))));
            return greeted.future();
        }

        @Override
        public void connected() {
            link.send(new FromMom.Hello(hardware.host(), hardware, List.copyOf(running), List.copyOf(ended.values())));
        }

        @Override
        public void received(ToMom order) {
            greeted.tryComplete();
            if (order instanceof ToMom.Start start) {
                run(start.launch());
            } else if (order instanceof ToMom.Stop stop) {
                end(stop.run(), FromMom.EndCause.STOPPED);
            } else if (order instanceof ToMom.Forget forget && ended.remove(forget.run()) != null) {
                finished.incrementAndGet();
            }
        }

        @Override
        public void disconnected() {}

        private void run(LaunchSpec launchSpec) {
            running.add(launchSpec.run());
            link.send(new FromMom.Progress(
                    List.of(new FromMom.UsageSample(launchSpec.run(), 1, "/", ResourceUsage.NONE))));
            if (!launchSpec.spec().name().startsWith(LONG_RUNNING_PREFIX)) {
                end(launchSpec.run(), FromMom.EndCause.EXITED);
            }
        }

        private void end(RunId run, FromMom.EndCause cause) {
            running.remove(run);
            link.send(ended.computeIfAbsent(
                    run,
                    absent -> new FromMom.Ended(
                            run, cause, 0, ResourceUsage.NONE, Instant.now().getEpochSecond(), null, true)));
        }
    }
}
