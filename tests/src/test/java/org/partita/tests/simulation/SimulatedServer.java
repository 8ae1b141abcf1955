package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.fail;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.link.EpochFence;
import org.partita.core.link.LinkPeer;
import org.partita.server.ServerAssembly;
import org.partita.server.StateMachineFixture;
import org.partita.server.alert.AlertMessage;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.job.store.StoredJobs;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.security.UserAclResolver;

/** One simulated server process: the daemon's assembly, with fakes for its ports. */
public final class SimulatedServer {
    public final StateMachineFixture server;
    public final FakeTimers timers = new FakeTimers();
    public final ServerAssembly assembly;
    public final List<AlertMessage> alertMessages = new ArrayList<>();

    /** The connections that this server has accepted. Some may be closed. */
    final List<InMemoryLink<?, ?>> links = new ArrayList<>();

    /** Executes database reads. They run at once unless a test replaces this executor. */
    Executor databaseReader = Runnable::run;

    private final FakePowerCommands powerCommands;
    private long clockOffset;

    SimulatedServer(StateMachineFixture server, FakePowerCommands powerCommands) {
        this.powerCommands = powerCommands;
        this.server = server;
        assembly = new ServerAssembly(new ServerAssembly.Ports(
                server.writer,
                List.of(),
                server.writer::hasSteppedDown,
                timers,
                new SimpleMeterRegistry(),
                new BlockingExecutor() {
                    @Override
                    public <T> Future<T> run(Executor threads, Supplier<T> work) {
                        return Future.succeededFuture().map(begun -> work.get());
                    }
                },
                new FakeStoredJobs(),
                id -> read(() -> server.store.payload(id)),
                new FakeChargeHistory(server.store),
                new UserAclResolver(name -> Future.succeededFuture(false)),
                (hook, event, fields) -> fail("the simulation runs no hook programs"),
                powerCommands,
                alertMessages::add,
                Map::of));
    }

    private final class FakeStoredJobs implements StoredJobs {
        @Override
        public Future<List<Job>> find(Collection<Long> ids, long since) {
            return ids.isEmpty()
                    ? Future.succeededFuture(List.of())
                    : read(() -> ids.stream()
                            .flatMap(id -> server.store.job(id).stream())
                            .filter(job -> job.outcome()
                                    .filter(end -> end.finishedAt() >= since)
                                    .isPresent())
                            .toList());
        }

        @Override
        public Future<ArrayIndices> succeededSubjobs(long array) {
            return fail("no simulated job retries an array");
        }

        @Override
        public Future<Optional<Long>> findByIdempotencyKey(String key) {
            return read(() -> server.store.jobWithKey(key));
        }
    }

    private <T> Future<T> read(Supplier<T> query) {
        return Future.future(answer -> databaseReader.execute(() -> answer.complete(query.get())));
    }

    /** Creates a standby server process on the same database. */
    public SimulatedServer newStandby() {
        SimulatedServer other = new SimulatedServer(server.secondServer(), powerCommands);
        other.clockOffset = clockOffset;
        return other;
    }

    /** Submits a job as the REST route does. */
    Future<Long> submit(SubmitJob job) {
        return assembly.jobs.submitter.submit(
                job.caller(), job.submitRequest(), job.idempotencyKey(), warning -> {}, () -> {});
    }

    <U, D> void accept(InMemoryLink<U, D> link, Consumer<LinkPeer<U, D>> acceptor) {
        links.add(link);
        acceptor.accept(link.serverEnd(EpochFence.forServer(server.writer::epoch)));
    }

    /** Returns the true time in seconds, which steps of the wall clock do not affect. */
    long elapsed() {
        return server.now() - clockOffset;
    }

    /** Advances time by one second. */
    void advance() {
        server.advance(1);
        timers.advance(Duration.ofSeconds(1));
    }

    public void stepClock(long seconds) {
        server.advance(seconds);
        clockOffset += seconds;
    }
}
