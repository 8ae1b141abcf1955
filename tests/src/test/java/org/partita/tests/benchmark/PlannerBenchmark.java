package org.partita.tests.benchmark;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.partita.sched.plan.PassResult;

/** Times one scheduling pass with JMH. The first pass in a JVM also builds the scheduler's indexes. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 8, time = 1)
@Fork(
        value = 1,
        // These are the options with which libexec/partita-java starts a scheduler.
        jvmArgs = {
            "-XX:+UseSerialGC",
            "-Xms96m",
            "-XX:Tier4InvocationThreshold=50000",
            "-XX:Tier4MinInvocationThreshold=6000",
            "-XX:Tier4CompileThreshold=150000",
            "-XX:Tier4BackEdgeThreshold=400000"
        })
@State(Scope.Benchmark)
public class PlannerBenchmark {
    @Param({"idle", "full"})
    public String cluster;

    /** The number of nodes in the whole cluster, which is also the number of waiting jobs. */
    @Param({"10000", "100000"})
    public int nodes;

    /** The number of schedulers. Each has an equal share of the nodes and the jobs, and one of them is measured. */
    @Param("1")
    public int schedulers;

    private Supplier<PassResult> pass;

    @Setup
    public void load() {
        int size = nodes / schedulers;
        pass = cluster.equals("idle")
                ? PlannerWorkload.idle(size)::planStartingAllJobs
                : PlannerWorkload.full(size)::planBookingTopJobs;
    }

    @Benchmark
    public PassResult pass() {
        return pass.get();
    }

    @Test
    void warm() throws RunnerException {
        run(new OptionsBuilder());
    }

    @Test
    void cold() throws RunnerException {
        run(new OptionsBuilder()
                .mode(Mode.SingleShotTime)
                .warmupIterations(0)
                .measurementIterations(1)
                .forks(3));
    }

    @Test
    void split() throws RunnerException {
        run(new OptionsBuilder().param("nodes", "100000").param("schedulers", "2", "4", "8"));
    }

    private static void run(ChainedOptionsBuilder options) throws RunnerException {
        new Runner(options.include(PlannerBenchmark.class.getName())
                        .shouldFailOnError(true)
                        .build())
                .run();
    }
}
