package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;

import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.JobIds;
import org.partita.core.job.ResourceUsage;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.status.JobComments;
import org.partita.server.node.command.EndVanishedRun;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.node.command.RegisterMom;

class RunStartAndEndTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void addNodes() {
        server.addNodes("a", "b");
    }

    @Test
    void aProposalIsCheckedAgainstWhatRunsNow() {
        long first = server.submitAndStart("ncpus=3", "", "a");
        long second = server.submit("ncpus=2");
        assertThat(server.propose(second, "a"))
                .map(Reason::text)
                .contains("Insufficient amount of resource: ncpus (R: 2 A: 1 T: 4)");
        assertThat(server.propose(first, "b")).contains(ReasonCode.NOT_QUEUED.reason());
        assertThat(server.propose(second, "b")).isEmpty();
    }

    @Test
    void aSchedulerStartsOnlyItsOwnJobsOnItsOwnNodes() {
        server.createQueue("qp", "partition=p");
        server.qmgr("set node b partition=p", "create sched s partition=p");
        long job = server.submit(ALICE, "", "queue=qp");
        assertThat(server.proposeAs("s", job, "b")).contains(new Reason.SchedulingOff("s"));
        server.qmgr("set sched s scheduling=true");
        assertThat(server.propose(job, "b")).contains(ReasonCode.NOT_QUEUED.reason());
        assertThat(server.proposeAs("s", job, "a")).contains(new Reason.NodeUnusable("a"));
        assertThat(server.proposeAs("s", job, "b")).isEmpty();
    }

    @Test
    void theServersResourcesHoldAcrossSchedulers() {
        server.createQueue("qp", "partition=p");
        server.qmgr(
                "set node b partition=p",
                "create sched s partition=p scheduling=true",
                "create resource licence type=long flag=q",
                "set server default resources_available.licence=1");
        long holder = server.submitAndStart("licence=1", "", "a");
        long other = server.submit(ALICE, "licence=1", "queue=qp");
        assertThat(server.proposeAs("s", other, "b"))
                .map(Reason::text)
                .contains("Insufficient amount of server resource: licence (R: 1 A: 0 T: 1)");
        server.endRun(holder, EndCause.EXITED, 0);
        assertThat(server.proposeAs("s", other, "b")).isEmpty();
    }

    @Test
    void anEndKeepsItsStatusAndFreesTheNode() {
        long job = server.submitAndStart("ncpus=4", "", "a");
        server.endRun(job, EndCause.EXITED, 3);
        assertThat(server.outcome(job).exitStatus()).isEqualTo(3);
        assertThat(server.view().jobs()).isEmpty();
        assertThat(server.view().nodeLoad("a").isIdle()).isTrue();
    }

    @Test
    void aReportOfAnEarlierAttemptOrFromAnotherNodeChangesNothing() {
        long job = server.submitAndStart("", "", "a");
        FromMom.Ended stale = server.endReport(job, EndCause.EXITED, 0);
        server.endRun(job, EndCause.INTERRUPTED, -4);
        server.propose(job, "a");
        assertThat(server.<Boolean>run(transaction -> RunCompletion.applyEndReport(transaction, "a", stale)))
                .isFalse();
        assertThat(server.<Boolean>run(transaction ->
                        RunCompletion.applyEndReport(transaction, "b", server.endReport(job, EndCause.EXITED, 0))))
                .isFalse();
        assertThat(server.job(job).runId().attempt()).isEqualTo(2);
        assertThat(server.state(job)).isEqualTo('R');
    }

    @Test
    void aJobWhoseStageInKeepsFailingIsTriedOnAnotherNodeAndHeldInTheEnd() {
        long job = server.submit("");
        for (int i = 0; i < StartRetryPolicy.MAX_STAGE_IN_TRIES; i++) {
            assertThat(server.propose(job, i == 1 ? "b" : "a")).isEmpty();
            server.endRun(job, EndCause.NOT_STAGED, -1);
            server.advance(StartRetryPolicy.STAGE_IN_RETRY_SECONDS);
            server.run(new QueueDueJobs());
            assertThat(server.propose(job, "a")).isPresent();
            server.advance(300);
            server.run(new QueueDueJobs());
        }
        assertThat(server.job(job).holds().text()).isEqualTo("s");
        assertThat(server.job(job).comment()).startsWith("held after 20 tries on a, b");
    }

    @Test
    void theCommentOfADeletedJobNamesItsUndeliveredFiles() {
        long job = server.submitAndStart("", "", "a");
        server.delete(job);
        FromMom.Ended end = new FromMom.Ended(
                server.job(job).runId(), EndCause.STOPPED, 271, ResourceUsage.NONE, 0, "kept in /x", false);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
        assertThat(server.job(job).comment()).isEqualTo("terminated by alice@head: kept in /x");
    }

    @Test
    void undeliveredFilesOfEarlierRunsAndOfSubjobsAreNamedAtTheEnd() {
        long array = server.submit(ALICE, "", "array_indices_submitted=1-2");
        long first = JobIds.subjob(array, 1);
        long second = JobIds.subjob(array, 2);
        runAndKeep(first, EndCause.INTERRUPTED, "kept in /x");
        runAndKeep(first, EndCause.EXITED, "kept in /y");
        assertThat(shownComment(first)).endsWith("finished: kept in /y; earlier: kept in /x");
        assertThat(server.propose(second, "a")).isEmpty();
        server.endRun(second, EndCause.EXITED, 0);
        assertThat(shownComment(second)).endsWith("and finished");
        assertThat(shownComment(array)).endsWith("and finished; subjob " + array + "[1]: kept in /x");
        assertThat(server.outcome(array).stagedOut()).isFalse();
    }

    private void runAndKeep(long job, EndCause cause, String where) {
        assertThat(server.propose(job, "a")).isEmpty();
        FromMom.Ended end = new FromMom.Ended(server.job(job).runId(), cause, 0, ResourceUsage.NONE, 0, where, false);
        server.run(transaction -> RunCompletion.applyEndReport(transaction, "a", end));
    }

    private String shownComment(long job) {
        return new JobComments(sched -> Optional.empty(), ZoneOffset.UTC).comment(server.view(), server.job(job));
    }

    @Test
    void aSilentNodesJobsAreRequeuedOrFailedOnlyAfterThePatience() {
        long rerunnable = server.submitAndStart("select=2:ncpus=1", "", "b", "a");
        long once = server.submitAndStart("", "Rerunable=false", "a");
        server.run(new MarkNodesDown(List.of("a")));
        server.advance(309);
        server.run(new FailRunsOnDownNodes(0));
        assertThat(server.state(rerunnable)).isEqualTo('R');
        server.advance(1);
        server.run(new FailRunsOnDownNodes(server.now() - 1));
        assertThat(server.state(rerunnable))
                .as("time without a server does not count")
                .isEqualTo('R');
        server.run(new FailRunsOnDownNodes(0));
        assertThat(server.state(rerunnable)).isEqualTo('Q');
        assertThat(server.outcome(once).exitStatus()).isEqualTo(ExitStatus.NODE_FAILED);
        assertThat(server.job(once).comment()).isEqualTo("failed because node a went down");
    }

    @Test
    void aRunWhoseStageOutCountsOnARerunStaysRerunnable() {
        long staging = server.submitAndStart("", "stageout=out@host:/results/out", "a");
        long plain = server.submitAndStart("", "", "b");
        for (long job : List.of(staging, plain)) {
            server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("Rerunable", "false"), null), job);
        }
        assertThat(server.job(staging).spec().rerunnable()).isTrue();
        assertThat(server.job(plain).spec().rerunnable()).isFalse();
    }

    @Test
    void aRunThatStartedAsNotRerunnableIsNotRepeatedWhileItMayStillBeWorking() {
        long silent = server.submitAndStart("", "Rerunable=false", "a");
        long gone = server.submitAndStart("", "Rerunable=false", "b");
        long restored = server.submitAndStart("", "", "a");
        server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("Rerunable", "false"), null), restored);
        for (long job : List.of(silent, gone, restored)) {
            server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("Rerunable", "true"), null), job);
        }
        server.run(new MarkNodesDown(List.of("a")));
        server.advance(310);
        server.run(new FailRunsOnDownNodes(0));
        server.run(new EndVanishedRun("b", server.job(gone).runId()));

        assertThat(server.job(silent).comment())
                .isEqualTo("failed because node a went down during a run that started as not rerunnable");
        assertThat(server.state(restored))
                .as("a run that started as rerunnable")
                .isEqualTo('Q');
        assertThat(server.state(gone)).as("a run that is known to be over").isEqualTo('Q');
    }

    @Test
    void aJobOnASilentNodeIsNotExitingForEver() {
        long job = server.submitAndStart("select=2:ncpus=1", "", "b", "a");
        server.run(new MarkNodesDown(List.of("a")));
        server.delete(job);
        assertThat(server.state(job)).isEqualTo('E');
        server.advance(310);
        server.run(new FailRunsOnDownNodes(0));
        assertThat(server.outcome(job).deletedBy()).isEqualTo("alice@head");
    }

    @Test
    void aMomThatLostItsMemoryLosesItsRuns() {
        long job = server.submitAndStart("", "", "a");
        server.addNodes("a");
        assertThat(server.state(job))
                .as("the same life: the start is sent again")
                .isEqualTo('R');
        NodeHardware rebooted = new NodeHardware("a", "linux", 4, 4, 8L << 30, "test", "second life");
        server.run(new RegisterMom(new FromMom.Hello("a", rebooted, List.of(), List.of())));
        assertThat(server.job(job).comment()).isEqualTo("requeued because node a was restarted");
    }
}
