package org.partita.mom.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.Build;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.FromMom.Progress;
import org.partita.core.wire.FromMom.Sample;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.mom.Launches;

class MomTest {
    private static final RunId ONE = new RunId(1, 1);
    private static final RunId TWO = new RunId(2, 1);
    private static final RunId THREE = new RunId(3, 1);

    private final FakeNode node = new FakeNode();
    private final List<FromMom> sent = new ArrayList<>();
    private Mom mom;

    @BeforeEach
    void restart() {
        node.killMom();
        mom = new Mom("n1", Build.hardware("n1"), node, node, sent::add);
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
        assertThat(node.recorded()).isEmpty();
    }

    @Test
    void aStopThatOvertakesItsStartPreventsIt() {
        node.pass(Duration.ofSeconds(9));
        mom.received(new ToMom.Stop(ONE));
        start(ONE);
        assertThat(sent).containsExactly(new Ended(ONE, Cause.STOPPED, 271, Usage.NONE, 9, null));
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
        mom.received(new ToMom.Start(new Launches(1).attempt(2).build()));
        node.pass(Mom.TEND_AGAIN);
        finish(ONE);
        node.pass(Mom.TEND_AGAIN.multipliedBy(2));
        assertThat(node.calls).containsExactly("record 1", "tend 1", "abandon 1", "record 1", "remove 1", "tend 1");
    }

    @Test
    void theRollListsEachRunWithItsOrders() {
        start(ONE);
        start(TWO);
        start(THREE);
        mom.received(new ToMom.Pause(ONE, Pace.FROZEN));
        mom.received(new ToMom.Stop(TWO));
        Ended end = finish(THREE);
        node.pass(FromMom.Roll.PERIOD.multipliedBy(2));
        FromMom.Roll roll = new FromMom.Roll(
                List.of(new FromMom.Going(ONE, Pace.FROZEN, false), new FromMom.Going(TWO, Pace.RUNNING, true)),
                List.of(end));
        assertThat(sent).filteredOn(FromMom.Roll.class::isInstance).containsExactly(roll, roll);
    }

    @Test
    void onlyARunningJobIsPaused() {
        start(ONE);
        mom.received(new ToMom.Pause(ONE, Pace.FROZEN));
        mom.received(new ToMom.Pause(TWO, Pace.FROZEN));
        finish(ONE);
        mom.received(new ToMom.Pause(ONE, Pace.RUNNING));
        assertThat(node.calls).containsExactly("record 1", "tend 1", "pause 1");
    }

    @Test
    void aRunThatCannotBeRecordedIsNotStarted() {
        node.isFull = true;
        start(ONE);
        assertThat(sent).containsExactly(new Ended(ONE, Cause.NODE_FAULT, -1, Usage.NONE, 0, "full"));
        assertThat(node.calls).isEmpty();
    }

    @Test
    void aShepherdThatLeavesNoResultIsReplaced() {
        start(ONE);
        mom.shepherdLeft(ONE);
        node.pass(Mom.TEND_AGAIN);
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
        node.pass(ProgressReports.FIRST);
        assertThat(sent).isEmpty();
        node.samples.put(ONE, new Sample(ONE, 42, "/home/alice", Usage.NONE));
        Progress progress = new Progress(List.of(node.samples.get(ONE)));
        node.pass(Duration.ofSeconds(1));
        assertThat(sent).containsExactly(progress);
        node.pass(ProgressReports.PERIOD.multipliedBy(2));
        Ended end = finish(ONE);
        node.pass(ProgressReports.PERIOD);
        assertThat(sent).containsExactly(progress, progress, progress, end);
    }

    private void start(RunId run) {
        mom.received(new ToMom.Start(new Launches(run.job()).build()));
    }

    private Ended finish(RunId run) {
        Ended end = new Ended(run, Cause.EXITED, 3, Usage.NONE, 0, null);
        node.results.put(run, end);
        mom.shepherdLeft(run);
        return end;
    }

    private Hello hello() {
        mom.connected();
        return (Hello) sent.remove(sent.size() - 1);
    }
}
