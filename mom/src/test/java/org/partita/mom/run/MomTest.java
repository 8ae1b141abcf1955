package org.partita.mom.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.FromMom.Progress;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;
import org.partita.mom.LaunchBuilder;

class MomTest {
    private static final RunId ONE = new RunId(1, 1);
    private static final RunId TWO = new RunId(2, 1);
    private static final RunId THREE = new RunId(3, 1);

    private final InMemoryShepherds node = new InMemoryShepherds();
    private final FakeTimers timers = new FakeTimers();
    private final List<FromMom> sent = new ArrayList<>();
    private Mom mom;

    @BeforeEach
    void restart() {
        timers.cancelAll();
        node.calls.clear();
        mom = new Mom("n1", ModelFixtures.hardware("n1"), node, timers, sent::add);
        mom.recover();
    }

    @Test
    void aRunIsRecordedAndStartedOnceHoweverOftenItIsOrdered() {
        start(ONE);
        start(ONE);
        finish(ONE);
        start(ONE);
        assertThat(node.calls).containsExactly("record 1", "tend 1");
    }

    @Test
    void anEndIsRepeatedUntilItIsForgotten() {
        start(ONE);
        Ended end = finish(ONE);
        mom.received(new ToMom.Stop(ONE));
        assertThat(sent).containsExactly(end, end);
        assertThat(hello().ended()).containsExactly(end);
        mom.received(new ToMom.Forget(ONE));
        assertThat(hello().ended()).isEmpty();
        assertThat(node.recordedRuns()).isEmpty();
    }

    @Test
    void aStopThatOvertakesItsStartPreventsIt() {
        timers.advance(Duration.ofSeconds(9));
        mom.received(new ToMom.Stop(ONE));
        start(ONE);
        assertThat(sent).containsExactly(new Ended(ONE, EndCause.STOPPED, 271, ResourceUsage.NONE, 9, null));
        assertThat(node.calls).isEmpty();
    }

    @Test
    void aForgottenRunIsKilledInSilenceAndNotStartedAgain() {
        start(ONE);
        mom.received(new ToMom.Forget(ONE));
        start(ONE);
        assertThat(hello().running()).isEmpty();
        finish(ONE);
        assertThat(sent).isEmpty();
        assertThat(node.calls).containsExactly("record 1", "tend 1", "abandon 1", "remove 1");
    }

    @Test
    void aRunWaitsUntilTheForgottenOneBeforeItHasGone() {
        start(ONE);
        mom.received(new ToMom.Forget(ONE));
        mom.received(new ToMom.Start(new LaunchBuilder(1).attempt(2).build()));
        timers.advance(Mom.SUPERVISE_RETRY_DELAY);
        finish(ONE);
        timers.advance(Mom.SUPERVISE_RETRY_DELAY.multipliedBy(2));
        assertThat(node.calls).containsExactly("record 1", "tend 1", "abandon 1", "record 1", "remove 1", "tend 1");
    }

    @Test
    void theRollListsEachRunWithItsOrders() {
        start(ONE);
        start(TWO);
        start(THREE);
        mom.received(new ToMom.SetRunMode(ONE, RunMode.FROZEN));
        mom.received(new ToMom.Stop(TWO));
        Ended end = finish(THREE);
        timers.advance(FromMom.RunInventory.PERIOD.multipliedBy(2));
        FromMom.RunInventory runInventory = new FromMom.RunInventory(
                List.of(
                        new FromMom.ActiveRun(ONE, RunMode.FROZEN, false),
                        new FromMom.ActiveRun(TWO, RunMode.RUNNING, true)),
                List.of(end));
        assertThat(sent).filteredOn(FromMom.RunInventory.class::isInstance).containsExactly(runInventory, runInventory);
    }

    @Test
    void onlyARunningJobIsPaused() {
        start(ONE);
        mom.received(new ToMom.SetRunMode(ONE, RunMode.FROZEN));
        mom.received(new ToMom.SetRunMode(TWO, RunMode.FROZEN));
        finish(ONE);
        mom.received(new ToMom.SetRunMode(ONE, RunMode.RUNNING));
        assertThat(node.calls).containsExactly("record 1", "tend 1", "pause 1");
    }

    @Test
    void aRunThatCannotBeRecordedIsNotStarted() {
        node.isDiskFull = true;
        start(ONE);
        assertThat(sent).containsExactly(new Ended(ONE, EndCause.NODE_FAULT, -1, ResourceUsage.NONE, 0, "full"));
        assertThat(node.calls).isEmpty();
    }

    @Test
    void aShepherdThatLeavesNoResultIsReplaced() {
        start(ONE);
        mom.shepherdExited(ONE);
        timers.advance(Mom.SUPERVISE_RETRY_DELAY);
        assertThat(node.calls).containsExactly("record 1", "tend 1", "tend 1");
        assertThat(hello().running()).containsExactly(ONE);
    }

    @Test
    void aRestartedMomPicksUpEachRunWhereItWas() {
        List.of(ONE, TWO, THREE).forEach(this::start);
        Ended end = finish(TWO);
        mom.received(new ToMom.Forget(THREE));
        restart();
        assertThat(hello().running()).containsExactly(ONE);
        assertThat(hello().ended()).containsExactly(end);
        finish(THREE);
        assertThat(node.calls).containsExactly("tend 1", "tend 3", "remove 3");
    }

    @Test
    void progressComesOnceAJobIsSetUpAndThenRegularlyUntilItEnds() {
        start(ONE);
        timers.advance(ProgressReporter.FIRST_REPORT_DELAY);
        assertThat(sent).isEmpty();
        node.samples.put(ONE, new UsageSample(ONE, 42, "/home/alice", ResourceUsage.NONE));
        Progress progress = new Progress(List.of(node.samples.get(ONE)));
        timers.advance(Duration.ofSeconds(1));
        assertThat(sent).containsExactly(progress);
        timers.advance(ProgressReporter.REPORT_INTERVAL.multipliedBy(2));
        Ended end = finish(ONE);
        timers.advance(ProgressReporter.REPORT_INTERVAL);
        assertThat(sent).containsExactly(progress, progress, progress, end);
    }

    private void start(RunId run) {
        mom.received(new ToMom.Start(new LaunchBuilder(run.job()).build()));
    }

    private Ended finish(RunId run) {
        Ended end = new Ended(run, EndCause.EXITED, 3, ResourceUsage.NONE, 0, null);
        node.results.put(run, end);
        mom.shepherdExited(run);
        return end;
    }

    private Hello hello() {
        mom.connected();
        return (Hello) sent.remove(sent.size() - 1);
    }
}
