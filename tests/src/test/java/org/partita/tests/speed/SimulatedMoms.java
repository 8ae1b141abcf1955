package org.partita.tests.speed;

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
import org.partita.core.cluster.Hardware;
import org.partita.core.home.PbsConf;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.link.Link;
import org.partita.core.link.Loops;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;

/** Moms that speak the real protocol, each on a link of its own, and start no process. */
final class SimulatedMoms implements AutoCloseable {
    /** A job whose name starts with this runs until it is deleted. Any other ends as soon as it has started. */
    static final String LASTING = "lasting";

    private static final int DIALLING_AT_ONCE = 100;
    private static final long MEMORY_BYTES = 256L << 30;

    private final Vertx vertx = Vertx.vertx(Loops.options().setMaxEventLoopExecuteTime(Long.MAX_VALUE));
    private final Context loop = vertx.getOrCreateContext();
    private final PbsConf conf;
    private final AtomicLong finished = new AtomicLong();

    SimulatedMoms(Path home) {
        conf = PbsConf.read(home.resolve("pbs.conf"));
    }

    /** Connects n0, n1 and so on. With vnodes, the CPUs are those of each vnode. */
    void connect(int moms, int vnodes, int ncpus) {
        Repeat.times(moms, DIALLING_AT_ONCE, loop, index -> new Mom("n" + index, vnodes, ncpus).start());
    }

    /** Keeps them all still until the result is completed. In a real cluster, their vain dialling would not take the server's cores. */
    CompletableFuture<Void> freeze() {
        CompletableFuture<Void> thaw = new CompletableFuture<>();
        loop.runOnContext(none -> thaw.join());
        return thaw;
    }

    /** How many ends the server has committed. */
    long finished() {
        return finished.get();
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private final class Mom implements Link.Listener<ToMom> {
        private final Link<ToMom, FromMom> link = new Link<>(vertx, conf, Api.MOM_LINK, ToMom.class);
        private final Promise<Void> greeted = Promise.promise();
        private final Set<RunId> running = new LinkedHashSet<>();
        private final Map<RunId, FromMom.Ended> ended = new LinkedHashMap<>();
        private final Hardware hardware;

        Mom(String name, int vnodes, int ncpus) {
            List<Hardware.Vnode> parts = IntStream.range(0, vnodes)
                    .mapToObj(
                            i -> new Hardware.Vnode(name + "[" + i + "]", ncpus, MEMORY_BYTES, Hardware.Equipment.NONE))
                    .toList();
            boolean whole = parts.isEmpty();
            hardware = new Hardware(
                    name,
                    "linux",
                    ncpus * Math.max(1, vnodes),
                    whole ? ncpus : 0,
                    whole ? MEMORY_BYTES : 0,
                    "simulated",
                    "first",
                    Hardware.Equipment.NONE,
                    "",
                    parts);
        }

        Future<Void> start() {
            link.start(this);
            vertx.setPeriodic(
                    FromMom.Roll.PERIOD.toMillis(),
                    timer -> link.send(new FromMom.Roll(
                            running.stream()
                                    .map(run -> new FromMom.Going(run, Pace.RUNNING, false))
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
                end(stop.run(), FromMom.Cause.STOPPED);
            } else if (order instanceof ToMom.Forget forget && ended.remove(forget.run()) != null) {
                finished.incrementAndGet();
            }
        }

        @Override
        public void disconnected() {}

        private void run(Launch launch) {
            running.add(launch.run());
            link.send(new FromMom.Progress(List.of(new FromMom.Sample(launch.run(), 1, "/", Usage.NONE))));
            if (!launch.spec().name().startsWith(LASTING)) {
                end(launch.run(), FromMom.Cause.EXITED);
            }
        }

        private void end(RunId run, FromMom.Cause cause) {
            running.remove(run);
            link.send(ended.computeIfAbsent(
                    run,
                    absent -> new FromMom.Ended(
                            run, cause, 0, Usage.NONE, Instant.now().getEpochSecond(), null, true)));
        }
    }
}
