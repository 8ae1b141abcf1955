package org.partita.tests.ensemble;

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
import org.partita.server.TestServer;

/** Trees of any shape finish on a cluster that is far too small for them. */
class RandomTreesTest {
    private static final int DEPTH = 6;
    private static final List<String> LIMITS = List.of(
            "max_run=[u:PBS_GENERIC=1]",
            "max_run_res.ncpus=[u:PBS_GENERIC=4]",
            "max_run=[o:PBS_ALL=5]",
            "backfill_depth=0",
            "backfill_depth=5");

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("seeds", 12));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyTreeFinishesWithAllItsJobs(long seed) {
        Random random = new Random(seed * 7919);
        Ensemble cluster = new Ensemble();
        cluster.partition("p", 1 + random.nextInt(2));
        cluster.qmgr(
                "set server default default_queue=qp " + LIMITS.get(random.nextInt(LIMITS.size())),
                "set queue qp kill_delay=1",
                "set sched sp fair_share=" + random.nextBoolean());
        Scripts scripts = new Scripts(cluster);
        Map<Long, Scripts.Plan> trees = new HashMap<>();
        for (int i = 0; i < 4; i++) {
            Scripts.Plan plan = seed % 6 == 0 && i == 0 ? wide() : tree(random, DEPTH, 10 + random.nextInt(50));
            trees.put(scripts.submit(TestServer.user("user" + random.nextInt(3)), plan), plan);
        }
        scripts.play(random.nextInt(30));
        cluster.restart();
        scripts.playToTheEnd(20_000);
        trees.forEach((root, plan) -> {
            assertThat(cluster.server.outcome(root).exitStatus()).isZero();
            assertThat(1 + cluster.server.job(root).members().finished()).isGreaterThanOrEqualTo(plan.size());
        });
    }

    private static Scripts.Plan wide() {
        return new Scripts.Plan("mem=1gb", "", Collections.nCopies(1000, Scripts.Plan.leaf("mem=100mb")));
    }

    /** A node has 8gb, so any one branch fits, and few fit together. */
    private static Scripts.Plan tree(Random random, int depth, int size) {
        String resources = "ncpus=" + (1 + random.nextInt(4)) + ",mem=" + (500 + random.nextInt(650)) + "mb"
                + (random.nextBoolean() ? ",walltime=100" : "");
        int children = depth == 0 || size <= 1 ? 0 : 1 + random.nextInt(Math.min(size - 1, 1 + random.nextInt(5)));
        return new Scripts.Plan(
                resources,
                "",
                Stream.generate(() -> tree(random, depth - 1, (size - 1) / children))
                        .limit(children)
                        .toList());
    }
}
