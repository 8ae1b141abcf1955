package org.partita.sched.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.explain.PassStatistics;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.core.wire.ToSched;

class SchedulerLoopTest {
    private static final Reason REFUSAL = new Reason.NodeUnusable("a");

    private final MutableClusterState state =
            ModelFixtures.cluster(ModelFixtures.node("a").build());
    private final List<FromSched> sent = new ArrayList<>();
    private final FakeSchedulerClock clock = new FakeSchedulerClock();
    private Optional<Duration> due;

    private final SchedulerLoop scheduler =
            new SchedulerLoop(Sched.DEFAULT, sent::add, clock, (source, alarm, done) -> {
                throw new AssertionError("no program is configured");
            });

    @Test
    void itSaysHelloAndPlansOnlyOnceTheSnapshotIsWhole() {
        scheduler.connected();
        assertThat(sent).containsExactly(new FromSched.Hello("default"));

        List<Change> firstSlice =
                Stream.concat(state.asChanges(), Stream.of(job(1, ""))).toList();
        assertThat(proposalsAfter(new ToSched.Snapshot(true, false, firstSlice)))
                .isEmpty();
        assertThat(proposalsAfter(new ToSched.Snapshot(false, true, List.of(job(2, "")))))
                .containsExactly(proposal(1, 1, 2));
    }

    @Test
    void itPlansNothingUntilItsFilesAreInForceAndSendsThemAgainOnANewLink() {
        FromSched.PolicyUpload files = new FromSched.PolicyUpload(List.of(), List.of(), "holidays line 1: bad");
        scheduler.connected();
        scheduler.upload(files);
        assertThat(proposalsAfter(snapshot(job(1, "")))).isEmpty();

        scheduler.disconnected();
        scheduler.connected();
        assertThat(sent).containsExactly(new FromSched.Hello("default"), files);
        assertThat(proposalsAfter(snapshot(job(1, "")))).isEmpty();
        assertThat(proposalsAfter(new ToSched.PolicyImported(List.of(), List.of(), files.fault())))
                .containsExactly(proposal(1, 1));
    }

    @Test
    void aBurstOfChangesLeadsToOneProposal() {
        assertThat(proposalsAfter(snapshot(), delta(job(1, "")), delta(job(2, ""))))
                .containsExactly(proposal(1, 1, 2));
    }

    @Test
    void itProposesNothingMoreUntilItHasItsVerdict() {
        proposalsAfter(snapshot(job(1, "")));

        assertThat(proposalsAfter(delta(job(2, "")))).isEmpty();
        assertThat(proposalsAfter(delta(started(1)), new ToSched.ProposalResponse(1, List.of())))
                .containsExactly(proposal(2, 2));
    }

    @Test
    void manyStartsGoInSlicesThatTheServerTakes() {
        state.apply(new Change.PutObject(ModelFixtures.node("a").cpus(2000).build()));
        Change[] jobs =
                LongStream.rangeClosed(1, 1500).mapToObj(id -> job(id, "")).toArray(Change[]::new);

        assertThat(proposalsAfter(snapshot(jobs)))
                .extracting(proposal -> proposal.starts().size())
                .containsExactly(1000, 500);
        assertThat(proposalsAfter(refusal(1, 1)))
                .as("with one slice unanswered")
                .isEmpty();
    }

    @Test
    void oneRefusalIsARaceAndMoreMakeTheJobRestLongerEachTime() {
        proposalsAfter(snapshot(job(1, "")));
        assertThat(proposalsAfter(refusal(1, 1))).containsExactly(proposal(2, 1));

        long id = 2;
        for (int rest : List.of(1, 2, 4, 8, 16, 32, 64, 64)) {
            assertThat(proposalsAfter(refusal(id++, 1))).isEmpty();
            advance(Duration.ofSeconds(rest).minusMillis(1));
            assertThat(proposalsAfter()).isEmpty();
            assertThat(due).contains(clock.elapsed().plusMillis(1));
            advance(Duration.ofMillis(1));
            assertThat(proposalsAfter()).containsExactly(proposal(id, 1));
        }
    }

    @Test
    void aRestingJobShowsTheServersReasonAndHoldsNobodyBack() {
        proposalsAfter(snapshot(job(1, "ncpus=4")));
        proposalsAfter(refusal(1, 1));
        advance(Duration.ofSeconds(1));

        assertThat(proposalsAfter(refusal(2, 1), delta(job(2, "")))).containsExactly(proposal(3, 2));
        assertThat(reasonsSent()).containsExactly(REFUSAL);
    }

    @Test
    void aRefusalThatTheDeltasExplainIsForgotten() {
        proposalsAfter(snapshot(job(1, "")));
        Node node = state.node("a").orElseThrow();
        assertThat(proposalsAfter(delta(new Change.PutObject(node.disconnected(0))), refusal(1, 1)))
                .isEmpty();
        assertThat(proposalsAfter(delta(new Change.PutObject(node)))).containsExactly(proposal(2, 1));

        assertThat(proposalsAfter(refusal(2, 1))).containsExactly(proposal(3, 1));
    }

    @Test
    void afterAReconnectItTrustsOnlyTheNewSnapshot() {
        proposalsAfter(snapshot(job(1, ""), job(2, ""), job(3, "")));
        scheduler.disconnected();
        advance(Duration.ofHours(1));
        assertThat(proposalsAfter()).isEmpty();
        assertThat(due).isEmpty();

        scheduler.connected();
        assertThat(proposalsAfter(snapshot(started(1), job(3, "")))).containsExactly(proposal(2, 3));
    }

    @Test
    void aPlanIsSentWhenItIsNewsToTheServer() {
        proposalsAfter(snapshot(job(1, "ncpus=9")));
        assertThat(reasonsSent()).hasSize(1);

        advance(Duration.ofSeconds(1));
        proposalsAfter(delta(job(2, "ncpus=9")));
        assertThat(sent).containsExactly(new FromSched.PassCompleted(0));

        scheduler.disconnected();
        proposalsAfter(snapshot(job(1, "ncpus=9")));
        assertThat(reasonsSent()).hasSize(1);
    }

    @Test
    void plansInQuickSuccessionAreMergedAndTheLastIsNotLost() {
        proposalsAfter(snapshot());
        proposalsAfter(delta(job(1, "ncpus=8")));
        proposalsAfter(delta(job(2, "ncpus=9")));
        assertThat(sentOf(FromSched.Plan.class)).isEmpty();

        advance(due.orElseThrow().minus(clock.elapsed()));
        proposalsAfter();

        assertThat(clock.elapsed()).isEqualTo(Duration.ofMillis(250));
        assertThat(reasonsSent()).hasSize(2);
        assertThat(due).as("the next scheduler_iteration").contains(Duration.ofMinutes(10));
    }

    @Test
    void itStartsNothingWhileSchedulingIsOff() {
        Change off = new Change.PutObject(ModelFixtures.sched(Sched.DEFAULT)
                .set(Sched.SCHEDULING, "false")
                .build());

        assertThat(proposalsAfter(snapshot(off, job(1, "")))).isEmpty();
        assertThat(proposalsAfter(delta(
                        new Change.PutObject(ModelFixtures.sched(Sched.DEFAULT).build()))))
                .containsExactly(proposal(1, 1));
    }

    @Test
    void aPassEndsWhenItHasTakenSchedCycleLength() {
        scheduler.received(snapshot(job(1, ""), job(2, ""), job(3, "")));

        scheduler.runDueWork(() -> {
            advance(Duration.ofMinutes(8));
            return false;
        });

        assertThat(sent).contains(proposal(1, 1, 2));
    }

    @Test
    void itCountsItsPassesTheirDepthAndItsRefusals() {
        proposalsAfter(snapshot(job(1, ""), job(2, "ncpus=9"), job(3, "ncpus=9")));
        proposalsAfter(refusal(1, 1));

        scheduler.received(new ToSched.Ask(7, new SchedulerQuestion.GetPassStatistics(), 1000));

        PassStatistics.RecentPasses recentPasses = new PassStatistics.RecentPasses(
                new PassStatistics.PassSummary(1000, 0, 2, 3, 1, 0),
                2,
                new PassStatistics.MedianAndMax(0, 0),
                new PassStatistics.MedianAndMax(2, 2));
        assertThat(sent)
                .endsWith(new FromSched.Answer(
                        7,
                        new SchedulerReply.Statistics(
                                new PassStatistics(1000, 2, 0, recentPasses, 2, Map.of(REFUSAL.kind(), 1L)))));
    }

    @Test
    void beingDismissedIsFatal() {
        assertThatThrownBy(() -> scheduler.received(new ToSched.Dismissed("it was deleted")))
                .isInstanceOf(FatalException.class)
                .hasMessage("it was deleted");
    }

    @Test
    void afterSeveralSlowPassesInVainANewJobWaitsUpToASecond() {
        runSlowFruitlessPass(3);
        assertThat(proposalsAfter(delta(job(9, "")))).isEmpty();
        assertThat(due).contains(clock.elapsed().plusSeconds(1));
        advance(Duration.ofSeconds(1));
        assertThat(proposalsAfter()).containsExactly(proposal(1, 9));
    }

    @Test
    void noOtherChangeWaitsForThat() {
        runSlowFruitlessPass(3);
        assertThat(proposalsAfter(delta(job(9, "")), delta(new Change.RemoveJob(1))))
                .containsExactly(proposal(1, 9));
    }

    @Test
    void aFewSlowPassesDelayNothing() {
        runSlowFruitlessPass(2);
        assertThat(proposalsAfter(delta(job(9, "")))).containsExactly(proposal(1, 9));
    }

    private void runSlowFruitlessPass(int passes) {
        proposalsAfter(snapshot());
        for (int id = 1; id <= passes; id++) {
            scheduler.received(delta(job(id, "ncpus=999")));
            scheduler.runDueWork(() -> {
                advance(Duration.ofSeconds(1));
                return false;
            });
        }
    }

    private List<FromSched.Proposal> proposalsAfter(ToSched... messages) {
        sent.clear();
        Stream.of(messages).forEach(scheduler::received);
        due = scheduler.runDueWork(() -> false);
        return sentOf(FromSched.Proposal.class).toList();
    }

    private Stream<Reason> reasonsSent() {
        return sentOf(FromSched.Plan.class)
                .flatMap(plan -> plan.reasons().stream())
                .map(FromSched.ClassReason::reason);
    }

    private <T> Stream<T> sentOf(Class<T> type) {
        return sent.stream().filter(type::isInstance).map(type::cast);
    }

    private void advance(Duration by) {
        clock.advance(by);
    }

    private Change job(long id, String resources) {
        return new Change.PutJob(ModelFixtures.job(state, id, "workq", resources));
    }

    private Change started(long id) {
        return new Change.PutJob(ModelFixtures.start(state, ModelFixtures.job(state, id, "workq", ""), 1000, "a"));
    }

    private ToSched snapshot(Change... more) {
        return new ToSched.Snapshot(
                true, true, Stream.concat(state.asChanges(), Stream.of(more)).toList());
    }

    private static ToSched delta(Change change) {
        return new ToSched.Delta(List.of(change));
    }

    private static ToSched refusal(long proposal, long job) {
        return new ToSched.ProposalResponse(proposal, List.of(new ToSched.RefusedStart(job, REFUSAL)));
    }

    private static FromSched.Proposal proposal(long id, long... jobs) {
        return new FromSched.Proposal(
                id,
                LongStream.of(jobs)
                        .mapToObj(job -> new FromSched.Start(job, List.of("a")))
                        .toList());
    }
}
