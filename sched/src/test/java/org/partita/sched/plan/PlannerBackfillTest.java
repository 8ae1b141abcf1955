package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.server;
import static org.partita.sched.fixture.PlannerFixture.START;

import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Node;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.state.Change;
import org.partita.core.value.IntegerValue;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

class PlannerBackfillTest {
    private static final String CONFLICT = "Not Running: Job would conflict with reservation or top job";

    private final PlannerFixture cluster = new PlannerFixture(node("a").cpus(8));

    @Test
    void onlyJobsThatEndInTimeOvertakeTheTopJob() {
        long running = cluster.submitRunning("ncpus=6,walltime=600", "a");
        long top = cluster.submit("ncpus=8,walltime=600");
        long second = cluster.submit("ncpus=8,walltime=600");
        long tooLong = cluster.submit("walltime=601");
        long endless = cluster.submit("");
        long filler = cluster.submit("walltime=600");

        assertThat(cluster.runPass()).containsExactly(filler);

        Reason lack = cluster.reason(second);
        assertThat(lack.comment()).isEqualTo("Not Running: Insufficient amount of resource: ncpus (R: 8 A: 1 T: 8)");
        assertThat(cluster.topJob())
                .extracting(
                        FromSched.TopJob::job,
                        FromSched.TopJob::reason,
                        FromSched.TopJob::startsAt,
                        FromSched.TopJob::execVnode)
                .containsExactly(top, lack, START + 600, "(a:ncpus=8)");
        assertThat(cluster.reason(tooLong)).isEqualTo(new Reason.DelaysTopJob(top));
        assertThat(cluster.outcome(endless)).isEqualTo(CONFLICT);

        cluster.advance(600);
        cluster.end(running);
        cluster.end(filler);
        assertThat(cluster.runPass()).containsExactly(top);
        assertThat(cluster.topJob().job()).isEqualTo(second);
    }

    @Test
    void aLongJobMayTakeWhatTheTopJobLeavesOver() {
        cluster.submitRunning("ncpus=4,walltime=600", "a");
        cluster.submit("ncpus=6,walltime=600");

        assertThat(cluster.submitAndGetOutcome("ncpus=2")).isEqualTo("a");
        assertThat(cluster.submitAndGetOutcome("ncpus=1")).isEqualTo(CONFLICT);
        assertThat(cluster.topJob().startsAt()).isEqualTo(START + 600);
    }

    @Test
    void theTopJobBooksBusyNodesAndLeavesIdleOnesToLongJobs() {
        cluster.put(node("b").cpus(8), node("c").cpus(8));
        cluster.submitRunning("select=2:ncpus=8,walltime=600", "b", "c");
        cluster.submit("select=2:ncpus=8,walltime=600");

        assertThat(cluster.submitAndGetOutcome("ncpus=8,walltime=9999")).isEqualTo("a");
        assertThat(cluster.topJob().execVnode()).isEqualTo("(b:ncpus=8)+(c:ncpus=8)");
    }

    @Test
    void onlyTheFirstBlockedJobIsProtected() {
        cluster.submitRunning("ncpus=4,walltime=600", "a");
        cluster.submit("ncpus=5,walltime=600");
        cluster.submit("ncpus=8,walltime=600");

        assertThat(cluster.submitAndGetOutcome("ncpus=3,walltime=9999")).isEqualTo("a");
    }

    @Test
    void aGreaterDepthProtectsTheSecondToo() {
        cluster.setBackfillDepth(2);
        cluster.submitRunning("ncpus=4,walltime=600", "a");
        cluster.submit("ncpus=5,walltime=600");
        long second = cluster.submit("ncpus=8,walltime=600");
        long tooLong = cluster.submit("ncpus=3,walltime=9999");

        assertThat(cluster.runPass()).isEmpty();
        assertThat(cluster.topJobs()).extracting(FromSched.TopJob::startsAt).containsExactly(START + 600, START + 1200);
        assertThat(cluster.reason(tooLong)).isEqualTo(new Reason.DelaysTopJob(second));
        assertThat(cluster.submitAndGetOutcome("ncpus=3,walltime=1200")).isEqualTo("a");
    }

    @Test
    void jobsThatCannotRunOnTheUsableNodesHoldNothingBack() {
        cluster.put(node("off").cpus(8).set(Node.STATE, "offline"));
        cluster.submitRunning("ncpus=4,walltime=600", "a");
        cluster.submit("ncpus=9");
        cluster.submit("select=2:ncpus=8");

        assertThat(cluster.submitAndGetOutcome("ncpus=4")).isEqualTo("a");
        assertThat(cluster.topJobs()).isEmpty();
    }

    @Test
    void behindAJobWithoutWalltimeTheStartIsUnknown() {
        cluster.submitRunning("ncpus=4", "a");
        cluster.advance(5);
        cluster.submit("ncpus=8");

        assertThat(cluster.submitAndGetOutcome("walltime=7200:00:00")).isEqualTo("a");
        assertThat(cluster.submitAndGetOutcome("")).isEqualTo(CONFLICT);
        assertThat(cluster.topJob().startsAt()).isNull();
    }

    @Test
    void aJobPastItsWalltimeKeepsItsCpusButIsExpectedToEndAtOnce() {
        cluster.submitRunning("ncpus=4,walltime=60", "a");
        cluster.advance(100);
        cluster.submit("ncpus=8");

        assertThat(cluster.submitAndGetOutcome("walltime=10")).isEqualTo(CONFLICT);
        assertThat(cluster.topJob().startsAt()).isEqualTo(START + 101);
    }

    @Test
    void soIsAJobThatIsBeingDeleted() {
        Job deleted = cluster.job(cluster.submitRunning("ncpus=4", "a"));
        cluster.apply(new Change.PutJob(
                deleted.withState(new JobState.Exiting(deleted.activeRun().orElseThrow(), "root", false), START)));
        cluster.submit("ncpus=8");

        assertThat(cluster.runPass()).isEmpty();
        assertThat(cluster.topJob().startsAt()).isEqualTo(START + 1);
    }

    @Test
    void theTopJobAlsoKeepsItsLicences() {
        cluster.defineResource("lic", "long", "q")
                .put(ModelFixtures.builderFrom(server()).available("lic", new IntegerValue(2)));
        cluster.submitRunning("lic=1,walltime=600", "a");
        cluster.submit("lic=2,walltime=600");

        assertThat(cluster.submitAndGetOutcome("lic=1,walltime=601")).isEqualTo(CONFLICT);
        assertThat(cluster.submitAndGetOutcome("lic=1,walltime=600")).isEqualTo("a");
    }

    @Test
    void aTopJobThatWantsItsNodeAloneKeepsOthersFromStayingOn() {
        cluster.submitRunning("walltime=600", "a");
        cluster.submit("select=1,place=excl");

        assertThat(cluster.submitAndGetOutcome("walltime=601")).isEqualTo(CONFLICT);
        assertThat(cluster.submitAndGetOutcome("walltime=600")).isEqualTo("a");
    }
}
