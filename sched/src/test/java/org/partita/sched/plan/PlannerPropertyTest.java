package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

@PropertyDefaults(tries = 200, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class PlannerPropertyTest {
    private static final int PASSES = 12;
    private static final List<String> CASES = List.of(
            "backfill",
            "OverLimit",
            "DelaysTopJob",
            "Insufficient",
            "Never",
            "NODES_IN_USE",
            "TOO_FEW_FREE_NODES",
            "QUEUE_STOPPED");

    @Provide
    Arbitrary<Long> seeds() {
        return Arbitraries.randomValue(Random::nextLong);
    }

    /** Starts fit and delay no top job, no job that could start waits, estimates are exact, and reasons are true. */
    @Property(seed = "1")
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void everyPassAgreesWithBruteForce(@ForAll("seeds") long seed) {
        RandomClusterEvents events = new RandomClusterEvents(seed);
        PlannerFixture cluster = events.cluster();
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < PASSES; i++) {
            events.applyRandomEvents();
            PassResult result = cluster.plan();
            new PassResultChecker(cluster, result, seen).check();
            applyResult(cluster, result);
        }
        requireCoverage(CASES, seen);
    }

    @Property(seed = "4", tries = 100)
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void underAnyOrderNoStartTakesATopJobsRoom(@ForAll("seeds") long seed) {
        RandomClusterEvents events = new RandomClusterEvents(seed);
        events.varyPolicy();
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < 2 * PASSES; i++) {
            events.applyRandomEvents();
            PassResult result = events.cluster().plan();
            new PassResultChecker(events.cluster(), result, seen).checkInAnyOrder();
            applyResult(events.cluster(), result);
        }
        requireCoverage(List.of("start beside a top job", "shrunk"), seen);
    }

    @Property(seed = "5", tries = 400)
    @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
    void preemptionOversubscribesNothingAndBreaksNoLimit(@ForAll("seeds") long seed) {
        RandomClusterEvents events = new RandomClusterEvents(seed);
        events.varyPolicy();
        events.allowPreemption();
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < 2 * PASSES; i++) {
            events.applyRandomEvents();
            PassResult result = events.cluster().plan();
            for (FromSched.Start start : result.starts()) {
                seen.add(events.cluster().job(start.job()).isPending() ? "start" : "resumption");
                start.victims()
                        .forEach(victim ->
                                seen.add(victim.eviction() == PreemptMethod.SUSPEND ? "suspension" : "ending"));
            }
            applyResult(events.cluster(), result);
        }
        requireCoverage(List.of("suspension", "ending", "resumption"), seen);
    }

    @Property(seed = "2")
    void aViewThatFollowedEveryChangePlansAsAFreshOneDoes(@ForAll("seeds") long seed) {
        RandomClusterEvents events = new RandomClusterEvents(seed);
        PlannerFixture cluster = events.cluster();
        for (int i = 0; i < PASSES; i++) {
            events.applyRandomEvents();
            PassResult fresh = Planner.plan(cluster.freshView(), List.of(), cluster.now(), () -> false);
            PassResult followed = cluster.plan();

            assertThat(followed.starts()).isEqualTo(fresh.starts());
            assertThat(followed.topJobs()).isEqualTo(fresh.topJobs());
            assertThat(followed.reasons()).containsExactlyInAnyOrderElementsOf(fresh.reasons());
            assertThat(cluster.plan()).as("a pass leaves no trace").isEqualTo(followed);
            followed.starts().forEach(cluster::start);
        }
    }

    @Property(seed = "3", tries = 100)
    void whileJobsKeepTheirWalltimesTheTopJobStartsByTheTimeFirstPromised(@ForAll("seeds") long seed) {
        Random random = new Random(seed);
        PlannerFixture cluster = new PlannerFixture(
                ModelFixtures.node("a"),
                ModelFixtures.node("b"),
                ModelFixtures.node("c").cpus(6));
        Map<Long, Long> promises = new HashMap<>();
        Map<Long, Long> ends = new HashMap<>();
        for (int second = 0; second < 20 || !cluster.state().jobs().isEmpty(); second++) {
            if (second < 20) {
                cluster.submit("select=%d:ncpus=%d,walltime=%d"
                        .formatted(random.nextInt(1, 4), random.nextInt(1, 5), random.nextInt(2, 20)));
            }
            ends.keySet().stream().filter(job -> ends.get(job) == cluster.now()).forEach(cluster::end);
            for (long job : cluster.runPass()) {
                ends.put(
                        job,
                        cluster.now()
                                + 1
                                + random.nextLong(cluster.job(job)
                                        .request()
                                        .walltimeSeconds()
                                        .orElseThrow()));
            }
            for (FromSched.TopJob top : cluster.topJobs()) {
                assertThat(top.startsAt()).isLessThanOrEqualTo(promises.getOrDefault(top.job(), Long.MAX_VALUE));
                promises.put(top.job(), top.startsAt());
            }
            cluster.advance(1);
        }
        assertThat(promises).isNotEmpty();
    }

    private static void applyResult(PlannerFixture cluster, PassResult result) {
        for (FromSched.Start start : result.starts()) {
            cluster.start(start);
            if (isAtWork(cluster.job(start.job()))) {
                assertNotOversubscribed(cluster.state(), cluster.job(start.job()));
                assertWithinLimits(cluster.state(), cluster.job(start.job()));
            }
        }
    }

    private static void requireCoverage(List<String> cases, Set<String> seen) {
        cases.forEach(kind -> Statistics.label(kind)
                .collect(seen.contains(kind))
                .coverage(share -> share.check(true).percentage(percent -> percent > 5)));
    }

    private static boolean isAtWork(Job job) {
        return job.activeRun().filter(run -> !run.isSuspended()).isPresent();
    }

    /** Sums the placements independently, in case the server's check and the planner share a mistake. */
    private static void assertNotOversubscribed(ClusterState state, Job started) {
        for (Placement.Part own : partsOf(started).toList()) {
            Resources offered = state.node(own.node()).orElseThrow().available();
            own.taken().values().keySet().stream()
                    .filter(name -> own.taken().amount(name) > 0)
                    .forEach(name -> assertThat(state.jobs().stream()
                                    .flatMap(PlannerPropertyTest::partsOf)
                                    .filter(part -> part.node().equals(own.node()))
                                    .mapToLong(part -> part.taken().amount(name))
                                    .sum())
                            .isLessThanOrEqualTo(offered.amount(name)));
            assertThat(state.jobs().stream()
                            .filter(job -> job.id() != started.id() && isAtWork(job))
                            .flatMap(PlannerPropertyTest::partsOf))
                    .noneMatch(other -> excludes(own, other) || excludes(other, own));
        }
    }

    private static void assertWithinLimits(ClusterState state, Job started) {
        for (Quota quota : state.quotas().applyingTo(LimitKind.RUN, started)) {
            long sum = state.activeJobs().stream()
                    .filter(PlannerPropertyTest::isAtWork)
                    .filter(job -> LimitEntity.allOf(job).contains(quota.holder())
                            && (quota.queue() == null || quota.queue().equals(job.queue())))
                    .mapToLong(quota::takenBy)
                    .sum();
            assertThat(quota.takenBy(started) == 0 || sum <= quota.maxAmount())
                    .as(quota.settingText())
                    .isTrue();
        }
    }

    private static boolean excludes(Placement.Part part, Placement.Part other) {
        return switch (part.exclusion()) {
            case NONE -> false;
            case NODE -> part.node().equals(other.node());
            case HOST -> part.host().equals(other.host());
        };
    }

    private static Stream<Placement.Part> partsOf(Job job) {
        return job.activeRun().stream().flatMap(run -> run.retainedParts().stream());
    }
}
