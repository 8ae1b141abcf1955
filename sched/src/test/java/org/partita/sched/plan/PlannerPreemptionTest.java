package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.state.Change;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

class PlannerPreemptionTest {
    private final PlannerFixture cluster =
            new PlannerFixture(node("a").cpus(8), queue("express").set(Queue.PRIORITY, "150"));

    @Test
    void theNewestJobIsSuspendedAndResumesBeforeQueuedOnesWithItsClockStopped() {
        long older = cluster.submitRunning("ncpus=4,walltime=600", "a");
        cluster.advance(10);
        long newer = cluster.submitRunning("ncpus=4,walltime=600", "a");
        long queued = cluster.submit("ncpus=4,walltime=600");
        long express = cluster.submitTo("express", "ncpus=4,walltime=100");
        cluster.runPass();
        assertThat(cluster.states(older, newer, queued, express)).isEqualTo("RSQR");
        assertThat(cluster.plan().topJobs())
                .first()
                .matches(top -> top.job() == newer && top.startsAt() == cluster.now() + 100);

        cluster.advance(100);
        cluster.end(express);
        cluster.put(node("a").cpus(8).set(Node.STATE, "offline"));
        assertThat(cluster.runPass()).containsExactly(newer);
        assertThat(cluster.job(newer).activeRun().orElseThrow().secondsRun(cluster.now()))
                .isZero();
    }

    @Test
    void oneLargeVictimIsTakenRatherThanTwoNewerSmallOnes() {
        long large = cluster.submitRunning("ncpus=4", "a");
        cluster.submitRunning("ncpus=2", "a");
        cluster.submitRunning("ncpus=2", "a");
        assertThat(victimsOf("ncpus=4")).containsExactly(large);
    }

    @Test
    void nobodyIsPreemptedIfThatWouldNotBeEnough() {
        cluster.submitTo("express", "ncpus=4");
        cluster.submit("ncpus=4");
        cluster.runPass();
        assertThat(victimsOf("ncpus=5")).isEmpty();
    }

    @Test
    void roomIsKeptWhileRequeuedVictimsEnd() {
        cluster.set(PolicyAttributes.PREEMPT_ORDER, "R").set(PolicyAttributes.STRICT_ORDERING, "false");
        long first = cluster.submitRunning("ncpus=3", "a");
        long second = cluster.submitRunning("ncpus=3", "a");
        long express = cluster.submitTo("express", "ncpus=5");
        long filler = cluster.submit("ncpus=2");
        cluster.runPass();
        assertThat(cluster.runPass()).as("no second victim").isEmpty();
        assertThat(cluster.states(first, second, express, filler)).isEqualTo("REQQ");
        assertThat(cluster.topJob().reason()).isEqualTo(ReasonCode.AWAITS_VICTIMS.reason());
        cluster.end(second);
        assertThat(cluster.runPass()).containsExactly(express);
    }

    @ParameterizedTest
    @CsvSource({"CD, 0, DELETE", "S 50 R, 49, SUSPEND", "S 50 R, 50, REQUEUE"})
    void theMethodFollowsWhatIsLeftOfTheWalltime(String order, long elapsed, PreemptMethod method) {
        cluster.set(PolicyAttributes.PREEMPT_ORDER, order).submitRunning("ncpus=8,walltime=100", "a");
        cluster.advance(elapsed);
        cluster.submitTo("express", "");
        assertThat(cluster.plan().starts().get(0).victims().get(0).eviction()).isEqualTo(method);
    }

    @Test
    void targetsAndSortOrderChooseAmongEqualVictims() {
        cluster.defineResource("tag", "string", "");
        List<Long> jobs = Stream.of("x", "y", "y", "z")
                .map(tag -> cluster.submitRunning("ncpus=2,tag=" + tag, "a"))
                .toList();
        assertThat(victimsOf("preempt_targets=NONE")).isEmpty();
        assertThat(victimsOf("preempt_targets=Queue=other")).isEmpty();
        assertThat(victimsOf("preempt_targets=Resource_List.tag=y")).containsExactly(jobs.get(2));
        cluster.set(PolicyAttributes.PREEMPT_SORT, "max_time_since_start");
        assertThat(victimsOf("")).containsExactly(jobs.get(0));
    }

    @Test
    void memoryThatASuspendedJobKeepsIsNotHandedOut() {
        cluster.set(PolicyAttributes.PREEMPT_ORDER, "S").submitRunning("ncpus=8,mem=6gb", "a");
        assertThat(victimsOf("ncpus=1,mem=3gb")).isEmpty();
        assertThat(victimsOf("select=1:ncpus=1:mem=2gb,place=excl")).hasSize(1);
    }

    @Test
    void onlyWhatIsOverASoftLimitIsTaken() {
        cluster.setServer(LimitKind.RUN_SOFT.jobsAttribute(), "[u:PBS_GENERIC=3]")
                .set(PolicyAttributes.PREEMPT_PRIO, "express_queue, normal_jobs, server_softlimits");
        IntStream.range(0, 4).forEach(i -> cluster.submitRunning("ncpus=2", "a"));
        cluster.submitAs("bob", "workq", "ncpus=2");
        cluster.submitAs("bob", "workq", "ncpus=2");
        cluster.runPass();
        assertThat(cluster.runPass()).as("nothing flaps").isEmpty();
        assertThat(cluster.states(1, 2, 3, 4, 5, 6)).isEqualTo("RRRSRQ");
    }

    @Test
    void someoneUnderTheirShareDisplacesSomeoneOverIt() {
        cluster.set(PolicyAttributes.PREEMPT_PRIO, "normal_jobs, fairshare").submitRunning("ncpus=8", "a");
        cluster.advance(100);
        cluster.submit("");
        cluster.submitAs("bob", "workq", "ncpus=8");
        cluster.runPass();
        assertThat(cluster.states(1, 2, 3)).isEqualTo("SQR");
    }

    @Test
    void oneVictimThatHoldsMemoryIsTakenRatherThanTwoWithMoreCpus() {
        long hog = cluster.submitRunning("ncpus=1,mem=4gb", "a");
        cluster.submitRunning("ncpus=2,mem=2gb", "a");
        cluster.submitRunning("ncpus=2,mem=2gb", "a");
        assertThat(victimsOf("ncpus=1,mem=4gb")).containsExactly(hog);
    }

    @Property(seed = "1", tries = 500)
    void theVictimsAreAsFewAsAnyThatWouldDo(@ForAll long seed) {
        Random random = new Random(seed);
        PlannerFixture busy = new PlannerFixture(
                node("a"), node("b"), node("c"), queue("express").set(Queue.PRIORITY, "150"));
        busy.setServer(Server.RELEASED_ON_SUSPEND, "ncpus,mem");
        IntStream.range(0, 8)
                .forEach(i -> busy.submitTo(
                        random.nextInt(6) == 0 ? "express" : "workq",
                        "select=%d:ncpus=%d:mem=%dgb"
                                .formatted(random.nextInt(1, 3), random.nextInt(1, 3), random.nextInt(1, 6))));
        busy.runPass();
        busy.state().jobs().stream()
                .filter(Job::isPending)
                .map(Job::id)
                .toList()
                .forEach(busy::end);
        Job express = busy.job(busy.submitTo(
                "express",
                "select=%d:ncpus=%d:mem=%dgb"
                        .formatted(random.nextInt(1, 4), random.nextInt(1, 5), random.nextInt(1, 7))));
        List<Job> normal = busy.state().activeJobs().stream()
                .filter(job -> job.queue().equals("workq"))
                .toList();

        OptionalInt fewest = IntStream.range(0, 1 << normal.size())
                .filter(set -> busy.state()
                        .whatIf(
                                IntStream.range(0, normal.size())
                                        .filter(i -> (set >> i & 1) == 1)
                                        .mapToObj(i -> new Change.RemoveJob(
                                                normal.get(i).id()))
                                        .toList(),
                                () -> new BruteForcePlanner(busy.state(), busy.now())
                                        .hasRoom(express, BruteForcePlanner.NOW)))
                .map(Integer::bitCount)
                .min();
        List<FromSched.Start> starts = busy.plan().starts();
        assertThat(starts.stream().mapToInt(start -> start.victims().size()).findFirst())
                .isEqualTo(fewest);
        starts.forEach(busy::start);
    }

    /** Returns the victims that an express job would preempt. */
    private List<Long> victimsOf(String resources) {
        long express = cluster.submitTo("express", resources);
        List<Long> victims = cluster.plan().starts().stream()
                .flatMap(start -> start.victims().stream())
                .map(victim -> victim.run().job())
                .toList();
        cluster.end(express);
        return victims;
    }
}
