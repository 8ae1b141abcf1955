package org.partita.sched.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.sched.fixture.PlannerFixture.START;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.explain.JobForecast;
import org.partita.core.explain.JobForecast.NodeCount;
import org.partita.core.explain.JobForecast.NodeVerdict;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.sched.fixture.PlannerFixture;
import org.partita.sched.plan.PassResult;

/** Three of four CPUs on each of two nodes are busy for ten minutes, and a job that needs them all is first in line. */
class JobForecasterTest {
    private static final String WIDE = "select=2:ncpus=4,walltime=600";
    private final PlannerFixture cluster = new PlannerFixture(
            node("a"),
            node("b"),
            node("off").set(Node.STATE, "offline"),
            node("tiny").cpus(0));
    private final long running = cluster.submitRunning("select=2:ncpus=3,walltime=600", "a", "b");
    private final long top = cluster.submit(WIDE);

    @Test
    void aTopJobIsToldWhichNodesLackWhatAndWhatWouldFitNow() {
        JobForecast forecast = cluster.forecast(cluster.job(top));
        assertThat(forecast.isTopJob()).isTrue();
        assertThat(forecast.start().at()).isEqualTo(START + 600);
        assertThat(forecast.nodes())
                .containsExactly(
                        new NodeCount(NodeVerdict.LACKS, "ncpus", 1),
                        new NodeCount(NodeVerdict.UNAVAILABLE, null, 1),
                        new NodeCount(NodeVerdict.BUSY, "ncpus", 2));
        assertThat(forecast.advice()).containsExactly(new JobForecast.Advice("-l select=2:ncpus=1", START));
    }

    @Test
    void aJobFurtherBackGetsItsPlaceAnEstimateAndTheWalltimeThatWouldPass() {
        cluster.submit(WIDE);
        JobForecast forecast = cluster.forecast(cluster.job(cluster.submit("walltime=3600")));
        assertThat(List.of(forecast.position(), forecast.waiting())).containsExactly(3, 3);
        assertThat(forecast.topJobs()).containsExactly(top);
        assertThat(forecast.nodes()).contains(new NodeCount(NodeVerdict.BOOKED, null, 2));
        assertThat(forecast.start().at()).isEqualTo(START + 1800);
        assertThat(forecast.advice()).containsExactly(new JobForecast.Advice("-l walltime=00:10:00", START));
    }

    @Test
    void aJobIsToldToLowerTheMemoryThatIsBooked() {
        PlannerFixture small = new PlannerFixture(node("a").available("mem", Size.parse("4gb")));
        small.setServer(Server.SOFT_MEM_ENABLE, "true").submitRunning("soft_mem=3gb,mem=4gb", "a");
        assertThat(small.forecast(small.job(small.submit("soft_mem=2gb,mem=4gb")))
                        .advice())
                .containsExactly(new JobForecast.Advice("-l select=1:mem=4gb:soft_mem=1gb:ncpus=1", START));
        assertThat(small.submitAndGetOutcome("soft_mem=1gb,mem=4gb")).isEqualTo("a");
    }

    @Test
    void aJobThatShrinksToFitIsToldTheLeastWalltimeThatWouldPass() {
        Job job = cluster.job(cluster.submit("min_walltime=3600,max_walltime=7200"));
        assertThat(cluster.forecast(job).advice())
                .containsExactly(new JobForecast.Advice("-l min_walltime=00:10:00", START));

        Settings workq = cluster.state().queue("workq").orElseThrow().settings();
        Resources least = Resources.NONE.with("walltime", new DurationValue(900));
        cluster.apply(new Change.PutObject(new Queue("workq", workq.with(Queue.RESOURCES_MIN, least))));
        assertThat(cluster.forecast(job).advice()).isEmpty();
    }

    @Test
    void aSuspendedJobIsToldOfEachOfItsOwnNodes() {
        cluster.put(ModelFixtures.queue("express").set(Queue.PRIORITY, "150"));
        cluster.submitTo("express", "select=1:ncpus=4:vnode=b,walltime=60");
        cluster.runPass();
        cluster.put(node("a").set(Node.STATE, "offline"));
        assertThat(cluster.forecast(cluster.job(running)).nodes())
                .containsExactly(new NodeCount(NodeVerdict.BUSY, "ncpus", 1), new NodeCount(NodeVerdict.FREE, null, 1));
    }

    @Test
    void noAdviceGoesBelowWhatTheQueueTakes() {
        Settings workq = cluster.state().queue("workq").orElseThrow().settings();
        Resources least =
                Resources.NONE.with("walltime", new DurationValue(600)).with("ncpus", new IntegerValue(3));
        cluster.apply(new Change.PutObject(new Queue("workq", workq.with(Queue.RESOURCES_MIN, least))));
        assertThat(cluster.forecast(cluster.job(top)).advice()).isEmpty();

        long tooWide = cluster.submit("select=1:ncpus=9,walltime=900");
        assertThat(cluster.forecast(cluster.job(tooWide)).advice())
                .map(JobForecast.Advice::change)
                .containsExactly("-l select=1:ncpus=4");
    }

    @Test
    void anEstimateThatRestsOnAJobWithoutAWalltimeNamesIt() {
        long endless = cluster.submitRunning("", "a");
        JobForecast.StartEstimate start = cluster.forecast(cluster.job(top)).start();
        assertThat(start.at()).isNull();
        assertThat(start.jobsWithoutWalltime()).containsExactly(endless);
    }

    @Test
    void aLimitIsNamedAndPlannedAround() {
        cluster.end(top);
        cluster.setServer(LimitKind.RUN.jobsAttribute(), "[u:alice=1]");
        JobForecast forecast = cluster.forecast(cluster.job(cluster.submit("walltime=5")));
        assertThat(forecast.reason())
                .isInstanceOfSatisfying(
                        Reason.OverLimit.class,
                        over -> assertThat(over.quota().describe(over.inUse()))
                                .isEqualTo("max_run = [u:alice=1] on the server, of which user alice has 1"));
        assertThat(forecast.start().at()).isEqualTo(START + 600);
    }

    @Test
    void aJobThatCanNeverRunIsToldTheLargestThatCould() {
        JobForecast forecast = cluster.forecast(cluster.job(cluster.submit("select=1:ncpus=9,walltime=900")));
        assertThat(forecast.start().whyUnknown()).contains("ncpus (R: 9 A: 4 T: 4)");
        assertThat(forecast.advice()).containsExactly(new JobForecast.Advice("-l select=1:ncpus=4", START + 1200));
    }

    @Test
    void theTermsOfTheOrderAreShownWithTheirValues() {
        cluster.set(PolicyAttributes.JOB_SORT_FORMULA, "ncpus / 3 + eligible_time")
                .set(PolicyAttributes.FAIR_SHARE, "true")
                .advance(10);
        assertThat(cluster.forecast(cluster.job(top)).terms())
                .contains(
                        new JobForecast.SortTerm(
                                "job_sort_formula",
                                "ncpus / 3 + eligible_time = 12.6667, with ncpus = 8, eligible_time = 10"),
                        new JobForecast.SortTerm(
                                "fairshare",
                                "alice has usage 61, which counts as 100.0% of all, against a share of 100.0%"));
    }

    @Test
    void aJobThatIsNotSubmittedIsExplainedAndLeavesNoTrace() {
        PassResult before = cluster.plan();
        JobForecast forecast = cluster.forecast(ModelFixtures.job(cluster.state(), 99, "workq", "walltime=60"));
        assertThat(forecast.reason()).isNull();
        assertThat(cluster.plan()).isEqualTo(before);
        assertThat(cluster.states(running, top)).isEqualTo("RQ");
    }

    @Test
    void behindVeryManyJobsTheEstimateIsRough() {
        IntStream.range(0, 999).forEach(i -> cluster.submit(WIDE));
        JobForecast.StartEstimate start =
                cluster.forecast(cluster.job(cluster.submit(WIDE))).start();
        assertThat(start.rough()).isTrue();
        assertThat(start.at()).isEqualTo(START + 1001 * 600);
    }
}
