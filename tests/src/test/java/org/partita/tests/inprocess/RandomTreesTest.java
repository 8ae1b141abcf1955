package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.partita.core.api.ReservationRequest;
import org.partita.core.job.Job;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.RerunJob;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;

/** Checks that job trees of any shape finish on a cluster that is far too small for them. */
class RandomTreesTest {
    private static final int DEPTH = 6;
    private static final List<String> LIMITS = List.of(
            "max_run=[u:PBS_GENERIC=1]",
            "max_run_res.ncpus=[u:PBS_GENERIC=4]",
            "max_run=[o:PBS_ALL=5]",
            "max_run_res.mem=[u:PBS_GENERIC=4gb]",
            "resources_available.mem=16gb",
            "backfill_depth=0",
            "backfill_depth=5");

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyTreeFinishesWithAllItsJobs(long seed) {
        Random random = new Random(seed * 7919);
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("p", 1 + random.nextInt(2));
        cluster.qmgr(
                "set server default default_queue=qp " + LIMITS.get(random.nextInt(LIMITS.size())),
                "set queue qp kill_delay=1",
                "set sched sp fair_share=" + random.nextBoolean());
        JobScriptSimulator scripts = new JobScriptSimulator(cluster);
        Map<Long, JobScriptSimulator.JobPlan> trees = new HashMap<>();
        for (int i = 0; i < 4; i++) {
            JobScriptSimulator.JobPlan plan =
                    seed % 6 == 0 && i == 0 ? wide() : tree(random, DEPTH, 10 + random.nextInt(50));
            trees.put(scripts.submit(StateMachineFixture.user("user" + random.nextInt(3)), plan), plan);
        }
        scripts.runFor(random.nextInt(30));
        cluster.restartServer();
        scripts.runUntilFinished(20_000);
        trees.forEach((root, plan) -> {
            assertThat(cluster.server.outcome(root).exitStatus()).isZero();
            assertThat(1 + cluster.server.job(root).members().finished()).isGreaterThanOrEqualTo(plan.size());
        });
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void treesOfArraysAndParallelJobsFinishThroughPreemptionRerunsAndReservations(long seed) {
        Random random = new Random(seed * 104_729);
        InProcessCluster cluster = new InProcessCluster();
        cluster.addPartition("p", 2 + random.nextInt(2));
        cluster.server.createQueue("express", "partition=p", "Priority=200");
        cluster.qmgr(
                "set server default default_queue=qp " + LIMITS.get(random.nextInt(LIMITS.size())),
                "set queue qp kill_delay=1",
                "set sched sp preempt_order=" + (random.nextBoolean() ? "S" : "R"));
        JobScriptSimulator scripts = new JobScriptSimulator(cluster);
        List<Long> roots = Stream.generate(
                        () -> scripts.submit(StateMachineFixture.user("user" + random.nextInt(3)), varied(random, 3)))
                .limit(4)
                .toList();
        for (int i = 0; i < 12; i++) {
            scripts.runFor(1 + random.nextInt(4));
            disturb(cluster, random);
        }
        scripts.runUntilFinished(5000);
        roots.forEach(
                root -> assertThat(cluster.server.outcome(root).exitStatus()).isZero());
    }

    private static void disturb(InProcessCluster cluster, Random random) {
        List<Job> running = cluster.server.view().activeJobs().stream()
                .filter(job -> job.isRunning(job.runId()))
                .toList();
        int choice = running.isEmpty() ? 0 : random.nextInt(5);
        switch (choice) {
            case 0 -> cluster.restartServer();
            case 1 ->
                cluster.submitOnly(
                        StateMachineFixture.BOB, 3, "ncpus=4,mem=" + random.nextInt(5) + "gb", "queue=express");
            case 2 ->
                cluster.server.run(new RequestReservation(
                        StateMachineFixture.BOB,
                        new ReservationRequest(
                                cluster.server.now() + 5,
                                null,
                                10L,
                                false,
                                null,
                                null,
                                null,
                                Map.of("ncpus", "4"),
                                null,
                                null,
                                null),
                        null));
            default ->
                cluster.server.control(
                        StateMachineFixture.ROOT,
                        new RerunJob(choice == 3),
                        running.get(random.nextInt(running.size())).id());
        }
    }

    private static JobScriptSimulator.JobPlan varied(Random random, int depth) {
        String resources = List.of("select=1:ncpus=1", "select=1:ncpus=4", "select=2:ncpus=2")
                        .get(random.nextInt(3)) + ":mem="
                + (1000 + random.nextInt(1000)) + "mb,place="
                + List.of("scatter", "scatter:excl", "scatter:exclhost").get(random.nextInt(3))
                + (random.nextBoolean() ? ",walltime=100" : "");
        String attributes = List.of(
                        "",
                        "",
                        "",
                        "queue=express",
                        "array_indices_submitted=1-2",
                        "array_indices_submitted=1-3,max_run_subjobs=1")
                .get(random.nextInt(6));
        return new JobScriptSimulator.JobPlan(
                resources,
                attributes,
                Stream.generate(() -> varied(random, depth - 1))
                        .limit(depth == 0 ? 0 : 1 + random.nextInt(2))
                        .toList());
    }

    private static JobScriptSimulator.JobPlan wide() {
        return new JobScriptSimulator.JobPlan(
                "mem=1gb", "", Collections.nCopies(1000, JobScriptSimulator.JobPlan.leaf("mem=100mb")));
    }

    /** A node has 8gb, so any single branch of the tree fits, but few fit together. */
    private static JobScriptSimulator.JobPlan tree(Random random, int depth, int size) {
        String resources = "ncpus=" + (1 + random.nextInt(4)) + ",mem=" + (500 + random.nextInt(650)) + "mb"
                + (random.nextBoolean() ? ",walltime=100" : "");
        int children = depth == 0 || size <= 1 ? 0 : 1 + random.nextInt(Math.min(size - 1, 1 + random.nextInt(5)));
        return new JobScriptSimulator.JobPlan(
                resources,
                "",
                Stream.generate(() -> tree(random, depth - 1, (size - 1) / children))
                        .limit(children)
                        .toList());
    }
}
