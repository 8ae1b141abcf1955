package org.partita.sched.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.Build.node;
import static org.partita.sched.fixture.Cluster.START;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.explain.Forecast;
import org.partita.core.explain.Forecast.NodeCount;
import org.partita.core.explain.Forecast.Verdict;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.sched.fixture.Cluster;
import org.partita.sched.plan.Decision;

/** Three of four CPUs on each of two nodes are busy for ten minutes, and a job that needs them all is first in line. */
class ForecasterTest {
    private static final String WIDE = "select=2:ncpus=4,walltime=600";
    private final Cluster cluster = new Cluster(
            node("a"),
            node("b"),
            node("off").set(Node.STATE, "offline"),
            node("tiny").cpus(0));
    private final long running = cluster.running("select=2:ncpus=3,walltime=600", "a", "b");
    private final long top = cluster.submit(WIDE);

    @Test
    void aTopJobIsToldWhichNodesLackWhatAndWhatWouldFitNow() {
        Forecast forecast = cluster.forecast(cluster.job(top));
        assertThat(forecast.isTopJob()).isTrue();
        assertThat(forecast.start().at()).isEqualTo(START + 600);
        assertThat(forecast.nodes())
                .containsExactly(
                        new NodeCount(Verdict.LACKS, "ncpus", 1),
                        new NodeCount(Verdict.UNAVAILABLE, null, 1),
                        new NodeCount(Verdict.BUSY, "ncpus", 2));
        assertThat(forecast.advice()).containsExactly(new Forecast.Advice("-l select=2:ncpus=1", START));
    }

    @Test
    void aJobFurtherBackGetsItsPlaceAnEstimateAndTheWalltimeThatWouldPass() {
        cluster.submit(WIDE);
        Forecast forecast = cluster.forecast(cluster.job(cluster.submit("walltime=3600")));
        assertThat(List.of(forecast.position(), forecast.waiting())).containsExactly(3, 3);
        assertThat(forecast.topJobs()).containsExactly(top);
        assertThat(forecast.nodes()).contains(new NodeCount(Verdict.BOOKED, null, 2));
        assertThat(forecast.start().at()).isEqualTo(START + 1800);
        assertThat(forecast.advice()).containsExactly(new Forecast.Advice("-l walltime=00:10:00", START));
    }

    @Test
    void aJobIsToldToLowerTheMemoryThatIsBooked() {
        Cluster small = new Cluster(node("a").offers("mem", Size.parse("4gb")));
        small.setServer(Server.SOFT_MEM_ENABLE, "true").running("soft_mem=3gb,mem=4gb", "a");
        assertThat(small.forecast(small.job(small.submit("soft_mem=2gb,mem=4gb")))
                        .advice())
                .containsExactly(new Forecast.Advice("-l select=1:mem=4gb:soft_mem=1gb:ncpus=1", START));
        assertThat(small.outcomeOf("soft_mem=1gb,mem=4gb")).isEqualTo("a");
    }

    @Test
    void aJobThatShrinksToFitIsToldTheLeastWalltimeThatWouldPass() {
        Job job = cluster.job(cluster.submit("min_walltime=3600,max_walltime=7200"));
        assertThat(cluster.forecast(job).advice())
                .containsExactly(new Forecast.Advice("-l min_walltime=00:10:00", START));

        Settings workq = cluster.state().queue("workq").orElseThrow().settings();
        Resources least = Resources.NONE.with("walltime", new Span(900));
        cluster.apply(new Change.Put(new Queue("workq", workq.with(Queue.RESOURCES_MIN, least))));
        assertThat(cluster.forecast(job).advice()).isEmpty();
    }

    @Test
    void aSuspendedJobIsToldOfEachOfItsOwnNodes() {
        cluster.put(Build.queue("express").set(Queue.PRIORITY, "150"));
        cluster.submitTo("express", "select=1:ncpus=4:vnode=b,walltime=60");
        cluster.pass();
        cluster.put(node("a").set(Node.STATE, "offline"));
        assertThat(cluster.forecast(cluster.job(running)).nodes())
                .containsExactly(new NodeCount(Verdict.BUSY, "ncpus", 1), new NodeCount(Verdict.FREE, null, 1));
    }

    @Test
    void noAdviceGoesBelowWhatTheQueueTakes() {
        Settings workq = cluster.state().queue("workq").orElseThrow().settings();
        Resources least = Resources.NONE.with("walltime", new Span(600)).with("ncpus", new Count(3));
        cluster.apply(new Change.Put(new Queue("workq", workq.with(Queue.RESOURCES_MIN, least))));
        assertThat(cluster.forecast(cluster.job(top)).advice()).isEmpty();

        long tooWide = cluster.submit("select=1:ncpus=9,walltime=900");
        assertThat(cluster.forecast(cluster.job(tooWide)).advice())
                .map(Forecast.Advice::change)
                .containsExactly("-l select=1:ncpus=4");
    }

    @Test
    void anEstimateThatRestsOnAJobWithoutAWalltimeNamesIt() {
        long endless = cluster.running("", "a");
        Forecast.Estimate start = cluster.forecast(cluster.job(top)).start();
        assertThat(start.at()).isNull();
        assertThat(start.jobsWithoutWalltime()).containsExactly(endless);
    }

    @Test
    void aLimitIsNamedAndPlannedAround() {
        cluster.end(top);
        cluster.setServer(Family.RUN.jobs(), "[u:alice=1]");
        Forecast forecast = cluster.forecast(cluster.job(cluster.submit("walltime=5")));
        assertThat(forecast.reason())
                .isInstanceOfSatisfying(
                        Reason.OverLimit.class,
                        over -> assertThat(over.quota().describe(over.inUse()))
                                .isEqualTo("max_run = [u:alice=1] on the server, of which user alice has 1"));
        assertThat(forecast.start().at()).isEqualTo(START + 600);
    }

    @Test
    void aJobThatCanNeverRunIsToldTheLargestThatCould() {
        Forecast forecast = cluster.forecast(cluster.job(cluster.submit("select=1:ncpus=9,walltime=900")));
        assertThat(forecast.start().whyUnknown()).contains("ncpus (R: 9 A: 4 T: 4)");
        assertThat(forecast.advice()).containsExactly(new Forecast.Advice("-l select=1:ncpus=4", START + 1200));
    }

    @Test
    void theTermsOfTheOrderAreShownWithTheirValues() {
        cluster.set(PolicyAttributes.JOB_SORT_FORMULA, "ncpus / 3 + eligible_time")
                .set(PolicyAttributes.FAIR_SHARE, "true")
                .advance(10);
        assertThat(cluster.forecast(cluster.job(top)).terms())
                .contains(
                        new Forecast.Term(
                                "job_sort_formula",
                                "ncpus / 3 + eligible_time = 12.6667, with ncpus = 8, eligible_time = 10"),
                        new Forecast.Term(
                                "fairshare",
                                "alice has usage 61, which counts as 100.0% of all, against a share of 100.0%"));
    }

    @Test
    void aJobThatIsNotSubmittedIsExplainedAndLeavesNoTrace() {
        Decision before = cluster.plan();
        Forecast forecast = cluster.forecast(Build.job(cluster.state(), 99, "workq", "walltime=60"));
        assertThat(forecast.reason()).isNull();
        assertThat(cluster.plan()).isEqualTo(before);
        assertThat(cluster.states(running, top)).isEqualTo("RQ");
    }

    @Test
    void behindVeryManyJobsTheEstimateIsRough() {
        IntStream.range(0, 999).forEach(i -> cluster.submit(WIDE));
        Forecast.Estimate start =
                cluster.forecast(cluster.job(cluster.submit(WIDE))).start();
        assertThat(start.rough()).isTrue();
        assertThat(start.at()).isEqualTo(START + 1001 * 600);
    }
}
