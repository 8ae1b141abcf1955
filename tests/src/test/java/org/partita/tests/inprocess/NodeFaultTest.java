package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.cluster.Node;
import org.partita.core.explain.JobForecast;
import org.partita.core.job.Holds;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.job.command.JobControl;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/**
 * Checks that work leaves a node on which it cannot start, that the node is taken out of service, and that the fault is
 * reported.
 */
class NodeFaultTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void jobsGoElsewhereAndTheNodeLeavesService(boolean isPlainlyTheNodes) {
        cluster.addPartition("p", 3);
        cluster.host("p1").shepherds.isSpoolFull = isPlainlyTheNodes;
        cluster.host("p1").shepherds.causeWhenFull = EndCause.NODE_FAULT;
        breakNodes("p1");
        for (int i = 0; i < 3; i++) {
            assertThat(offline()).isEmpty();
            long job = cluster.submit("qp", "");
            assertThat(cluster.nodesOf(job)).containsExactly("p2");
            assertThat(cluster.server.job(job).runCount()).isEqualTo(2);
            cluster.advance(1);
        }
        cluster.advance(5);
        assertThat(offline()).containsExactly("p1");
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.NODE_OFFLINED);
        assertThat(cluster.checkConfig())
                .anyMatch(finding -> finding.toString().contains("several jobs failed to start"));

        cluster.restartServer();
        assertThat(offline()).containsExactly("p1");
        cluster.qmgr("set node p1 state=free");
        cluster.advance(40);
        assertThat(offline()).isEmpty();
        assertThat(cluster.alerts()).isEmpty();
    }

    @Test
    void aJobGetsPastManyBrokenNodesToOneThatIsBusy() {
        cluster.addPartition("p", 5);
        long busy = cluster.submit("qp", "select=1:ncpus=4:host=p5");
        breakNodes("p1", "p2", "p3", "p4");
        long job = cluster.submit("qp", "");
        cluster.advance(3600);
        assertThat(cluster.states(job)).isEqualTo("Q");
        cluster.server.delete(busy);
        cluster.advance(11);
        assertThat(cluster.nodesOf(job)).containsExactly("p5");
    }

    @Test
    void jobsThatFailEverywhereAreHeldAndCostNoNode() {
        cluster.addPartition("p", 3);
        breakNodes("p1", "p2", "p3");
        long[] jobs = LongStream.range(0, 8)
                .map(i -> cluster.submitOnly(i % 2 == 0 ? ALICE : BOB, 5, "", "queue=qp"))
                .toArray();
        cluster.advance(10);
        assertThat(cluster.states(jobs)).isEqualTo("HHHHHHHH");
        assertThat(cluster.comment(jobs[0])).contains("held after 3 tries on p1, p2, p3 because it could not start");
        assertThat(offline()).isEmpty();
        assertThat(cluster.alerts()).isEmpty();

        breakNodes("p1");
        cluster.server.control(ROOT, new JobControl.Release(Holds.SYSTEM), jobs[0]);
        cluster.runUntilIdle();
        assertThat(cluster.nodesOf(jobs[0])).containsExactly("p2");
    }

    @Test
    void aNodeThatStartsOthersJobsStaysInService() {
        cluster.addPartition("p", 2);
        cluster.host("p1").shepherds.failsToStart =
                launchSpec -> launchSpec.spec().owner().user().equals("alice");
        for (int i = 0; i < 4; i++) {
            assertThat(cluster.nodesOf(cluster.submit("qp", ""))).containsExactly("p2");
            cluster.submitOnly(BOB, 1, "", "queue=qp");
            cluster.advance(3);
        }
        assertThat(offline()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"select=1:host=p1", "select=2:ncpus=1,place=scatter"})
    void aJobThatNeedsTheNodeBacksOffAndIsNeverHeld(String resources) {
        cluster.addPartition("p", 2);
        breakNodes("p1");
        long job = cluster.submit("qp", resources);
        assertThat(cluster.comment(job))
                .startsWith("Not Running: Job failed to start on p1 and waits to try there again; requeued because");
        assertThat(cluster.explain(job).forecast().nodes())
                .anyMatch(nodes -> nodes.verdict() == JobForecast.NodeVerdict.FAILED_TO_START && nodes.count() == 1);
        cluster.restartServer();
        cluster.advance(7200);
        assertThat(cluster.states(job)).isEqualTo("Q");
        assertThat(cluster.server.job(job).runCount()).isBetween(25, 35);
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.STARTS_FAIL);

        breakNodes();
        cluster.advance(300);
        assertThat(cluster.states(job)).isEqualTo("R");
    }

    @Test
    void theSisterThatFailedIsLeftOutAndBlamed() {
        cluster.addPartition("p", 3);
        breakNodes("p2");
        for (int i = 0; i < 3; i++) {
            long job = cluster.submit("qp", "select=2:ncpus=1,place=scatter");
            cluster.advance(2);
            assertThat(cluster.nodesOf(job)).containsExactly("p1", "p3");
        }
        assertThat(offline()).containsExactly("p2");
    }

    @Test
    void anArrayFinishesOnTheSoundNodes() {
        cluster.addPartition("p", 2);
        breakNodes("p1");
        long array = cluster.submitOnly(ALICE, 2, "", "queue=qp,array_indices_submitted=1-40");
        cluster.advance(60);
        assertThat(cluster.server.outcome(array).exitStatus()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1, B", "2, H"})
    void anArrayThatCannotStartDoesNotSpillAllItsSubjobs(int nodes, String state) {
        cluster.addPartition("p", nodes);
        breakNodes("p1", "p2");
        long array = cluster.submitOnly(ALICE, 2, "", "queue=qp,array_indices_submitted=1-100000");
        cluster.advance(600);
        assertThat(cluster.states(array)).isEqualTo(state);
        assertThat(cluster.server.view().jobs()).hasSizeLessThan(100);
        assertThat(offline()).isEmpty();
    }

    @Test
    void aReservationsJobUsesItsOtherNode() {
        cluster.addPartition("p", 3);
        String queue = new ReservationFixture(cluster).reserve(ROOT, "start=5 duration=600 select=2:ncpus=4");
        breakNodes("p1");
        cluster.advance(5);
        long job = cluster.submitOnly(ROOT, 100, "", "queue=" + queue);
        cluster.runUntilIdle();
        assertThat(cluster.nodesOf(job)).containsExactly("p2");
    }

    @Test
    void aLoneJobTakesItsReservationOffANodeThatIsPlainlyBroken() {
        cluster.addPartition("p", 3);
        String queue = new ReservationFixture(cluster).reserve(ROOT, "start=5 duration=900 select=1:ncpus=2");
        breakNodes(EndCause.NODE_FAULT, "p1");
        long job = cluster.submitOnly(ROOT, 500, "", "queue=" + queue);
        cluster.advance(60);
        assertThat(offline()).containsExactly("p1");
        assertThat(cluster.nodesOf(job)).containsExactly("p2");
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.NODE_OFFLINED);
    }

    @Test
    void aJobIsNotHeldForWhatNoJobCanCause() {
        cluster.addPartition("p", 2);
        breakNodes(EndCause.NODE_FAULT, "p1", "p2");
        long job = cluster.submit("qp", "");
        cluster.advance(600);
        assertThat(cluster.states(job)).isEqualTo("Q");
        assertThat(offline()).containsExactly("p1", "p2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"p1", "p1 p2"})
    void noSubjobIsLostToABrokenPrologue(String broken) {
        cluster.addPartition("p", 3);
        breakNodes(EndCause.REFUSED, broken.split(" ", -1));
        long array = cluster.submitOnly(ALICE, 2, "", "queue=qp,array_indices_submitted=1-40");
        cluster.advance(120);
        assertThat(cluster.server.outcome(array).exitStatus()).isZero();
        assertThat(offline()).containsExactly(broken.split(" ", -1));
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.NODE_OFFLINED);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void jobsThatEveryPrologueRefusesAreAbortedWithAnAlertAndCostNoNode(int nodes) {
        cluster.addPartition("p", nodes);
        breakNodes(EndCause.REFUSED, "p1", "p2", "p3");
        for (int i = 0; i < 4; i++) {
            long job = cluster.submit("qp", "");
            cluster.advance(5);
            assertThat(cluster.server.outcome(job).exitStatus()).isEqualTo(-1);
            assertThat(cluster.server.job(job).runCount()).isEqualTo(nodes);
        }
        assertThat(offline()).isEmpty();
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.STARTS_FAIL);
        cluster.advance(700);
        assertThat(cluster.alerts()).isEmpty();
    }

    @Test
    void aJobThatOnlyOneNodeCanRunOutlastsItsBrokenPrologue() {
        cluster.addPartition("p", 2);
        breakNodes(EndCause.REFUSED, "p1");
        long job = cluster.submit("qp", "select=1:host=p1");
        cluster.advance(600);
        assertThat(cluster.states(job)).isEqualTo("Q");
        assertThat(cluster.alerts()).extracting(Alert::kind).containsExactly(AlertKind.STARTS_FAIL);

        breakNodes();
        cluster.advance(40);
        assertThat(cluster.nodesOf(job)).containsExactly("p1");
    }

    @Test
    void aJobThatItsOnlyNodeKeepsRefusingIsHeldInTheEnd() {
        cluster.addPartition("p", 1);
        breakNodes(EndCause.REFUSED, "p1");
        long job = cluster.submit("qp", "");
        cluster.advance(5000);
        assertThat(cluster.states(job)).isEqualTo("H");
        assertThat(cluster.comment(job)).contains("held after 20 tries on p1");
        assertThat(offline()).isEmpty();
    }

    @Test
    void aFailureOfAnotherKindDoesNotSecondAProloguesRefusal() {
        cluster.addPartition("p", 2);
        breakNodes("p1", "p2");
        cluster.host("p2").shepherds.causeOfFailedStart = EndCause.REFUSED;
        long job = cluster.submit("qp", "");
        cluster.advance(5);
        assertThat(cluster.states(job)).isEqualTo("H");
    }

    @Test
    void aGuestBorrowsAnotherNode() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 3);
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
        breakNodes("a1", "b1", "b2");
        long job = cluster.submit("qa", "");
        cluster.advance(3);
        assertThat(cluster.nodesOf(job)).containsExactly("b3");
    }

    @Test
    void theJobsOfAMomThatWasStoppedOnPurposeWaitForIt() {
        cluster.addPartition("p", 3);
        long job = cluster.submitOnly(ALICE, 1000, "select=2:ncpus=4", "queue=qp");
        cluster.advance(2);
        cluster.host("p1").stopMom();
        cluster.runUntilIdle();
        cluster.server.writer.open();
        cluster.startMom("p3");
        cluster.startSched("sp");
        cluster.advance(900);
        assertThat(cluster.server.job(job).runCount()).isOne();
        assertThat(cluster.comment(job)).endsWith("node p1 is down");
        assertThat(cluster.alerts()).extracting(Alert::kind).contains(AlertKind.NODE_DOWN);

        cluster.host("p1").crash();
        cluster.restartServer();
        cluster.advance(110);
        assertThat(cluster.server.outcome(job).exitStatus()).isZero();
        assertThat(cluster.server.job(job).runCount()).isOne();
    }

    @Test
    void aStartThatCrossesTheStopGoesElsewhereAndALaterCrashStillCounts() {
        cluster.addPartition("p", 2);
        long job = cluster.submitOnly(ALICE, 5000, "", "queue=qp,Rerunable=false");
        assertThat(cluster.server.proposeAs("sp", job, "p1")).isEmpty();
        cluster.host("p1").stopMom();
        cluster.runUntilIdle();
        assertThat(cluster.nodesOf(job)).containsExactly("p2");
        assertThat(cluster.runsOn("p1")).isEmpty();

        cluster.host("p1").crash();
        cluster.startMom("p1");
        cluster.runUntilIdle();
        long other = cluster.submit("qp", "");
        cluster.momLink("p1").disconnect();
        cluster.advance(311);
        assertThat(cluster.nodesOf(other)).containsExactly("p2");
    }

    private void breakNodes(EndCause cause, String... nodes) {
        cluster.hosts().forEach(host -> host.shepherds.causeOfFailedStart = cause);
        breakNodes(nodes);
    }

    /** Makes every start fail on these nodes, and on no others. */
    private void breakNodes(String... nodes) {
        cluster.server
                .view()
                .nodes()
                .map(Node::name)
                .forEach(name -> cluster.host(name).shepherds.failsToStart =
                        launchSpec -> List.of(nodes).contains(name));
    }

    private List<String> offline() {
        return cluster.server
                .view()
                .nodes()
                .filter(Node::isOffline)
                .map(Node::name)
                .toList();
    }
}
