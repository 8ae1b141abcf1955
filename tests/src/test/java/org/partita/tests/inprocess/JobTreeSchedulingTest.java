package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.Alert;
import org.partita.core.api.Api;
import org.partita.core.cluster.Partition;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.ChildSummary;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.RerunJob;
import org.partita.server.security.JobTokens;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.tree.wait.PendingWait;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.JobScriptSimulator;
import org.partita.tests.simulation.ReservationFixture;

class JobTreeSchedulingTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final StateMachineFixture server = cluster.server;
    private final JobScriptSimulator scripts = new JobScriptSimulator(cluster);

    JobTreeSchedulingTest() {
        cluster.startMom("n1");
        cluster.runUntilIdle();
    }

    private long child(long parent, long seconds, String resources) {
        long child = cluster.submitOnly(
                StateMachineFixture.ALICE.insideRun(server.job(parent).runId()),
                seconds,
                resources,
                "parent=" + parent);
        cluster.runUntilIdle();
        return child;
    }

    private PendingWait await(long job, Set<Long> named, String key) {
        PendingWait wait = scripts.beginWait(server.job(job).runId(), named, key);
        cluster.runUntilIdle();
        return wait;
    }

    @Test
    void aParentHoldsNothingOnceItsScriptEndsAndFailsWithAChildThatItDidNotWaitFor() {
        long parent = cluster.submit("workq", "ncpus=4");
        long child = child(parent, 99, "ncpus=4");
        long after = cluster.submitOnly(StateMachineFixture.ALICE, 9, "ncpus=0", "depend=afternotok:" + parent);
        server.endRun(parent, FromMom.EndCause.EXITED, 0);
        assertThat(cluster.comment(parent)).endsWith("and finished; 1 child has yet to finish");
        assertThat(cluster.states(parent, child, after)).isEqualTo("BRH");
        server.endRun(child, FromMom.EndCause.EXITED, 3);
        assertThat(cluster.comment(parent)).endsWith("and failed because its child 1.srv did");
        assertThat(cluster.states(parent, child, after)).isEqualTo("FFR");
    }

    @Test
    void aWaitReportsAFailureOnceAndTheParentNoLongerAnswersForIt() {
        long parent = cluster.submit("workq", "");
        long child = child(parent, 99, "");
        server.endRun(child, FromMom.EndCause.EXITED, 3);
        assertThat(await(parent, null, "a").answer().result()).contains(Set.of(child));
        assertThat(await(parent, null, "a").answer().result()).as("a repeat").contains(Set.of(child));
        assertThat(await(parent, null, "b").answer().result()).contains(Set.of());
        server.endRun(parent, FromMom.EndCause.EXITED, 0);
        assertThat(server.outcome(parent).exitStatus()).isZero();
    }

    @Test
    void aWaiterKeepsOnlyMemoryAndResumesBeforeTheTopJob() {
        cluster.qmgr("set server default max_run=[u:alice=1]");
        long parent = cluster.submit("workq", "ncpus=4,mem=1gb,walltime=100");
        long top = cluster.submitOnly(StateMachineFixture.BOB, 9, "ncpus=4,walltime=9", "");
        long child = child(parent, 500, "ncpus=2");
        PendingWait wait = await(parent, null, null);
        assertThat(cluster.states(parent, child, top)).isEqualTo("SRQ");
        assertThat(server.view().nodeLoad("n1").assigned().amount("mem")).isEqualTo(1L << 30);
        cluster.advance(500);
        assertThat(wait.answer().result()).contains(Set.of());
        assertThat(cluster.states(parent, child, top)).isEqualTo("RFQ");
        assertThat(server.job(parent).activeRun().orElseThrow().secondsRun(server.now()))
                .isZero();
    }

    @Test
    void aWaitIsAnsweredOnlyWhenTheResourcesAreBackWhichAReservationsJobsHaveFirst() {
        long parent = cluster.submit("workq", "ncpus=4,walltime=15");
        String reservation =
                new ReservationFixture(cluster).reserve(StateMachineFixture.BOB, "start=20 duration=60 ncpus=4");
        cluster.submitOnly(StateMachineFixture.BOB, 999, "ncpus=4", "queue=" + reservation);
        cluster.startMom("spare");
        child(parent, 30, "walltime=40");
        PendingWait wait = await(parent, null, null);
        cluster.advance(70);
        assertThat(wait.answer().isComplete()).isFalse();
        cluster.advance(25);
        assertThat(wait.answer().result()).contains(Set.of());
    }

    @Test
    void aJobThatStopsAskingIsResumed() {
        long parent = cluster.submit("workq", "");
        child(parent, 999, "");
        cluster.activeServer().assembly.trees.waits.expire(await(parent, null, null));
        cluster.advance(20);
        assertThat(cluster.states(parent)).isEqualTo("S");
        cluster.advance(12);
        assertThat(cluster.states(parent)).isEqualTo("R");
        cluster.activeServer().assembly.trees.waits.abandon(await(parent, null, null));
        cluster.runUntilIdle();
        assertThat(cluster.states(parent)).isEqualTo("R");
    }

    @Test
    void aRequeueTakesTheChildrenOfThatRunAndLeavesThoseFromOutside() {
        long parent = cluster.submit("workq", "");
        long own = child(parent, 999, "");
        long grandchild = child(own, 999, "ncpus=4");
        long added = cluster.submitOnly(StateMachineFixture.ALICE, 999, "", "parent=" + parent);
        server.control(StateMachineFixture.ROOT, new RerunJob(false), parent);
        cluster.advance(11);
        assertThat(cluster.states(parent, own, grandchild, added)).isEqualTo("RFFR");
        assertThat(cluster.comment(own)).endsWith("part of job 0.srv, which was requeued");
        assertThat(server.job(parent).members().unreportedFailures()).isEmpty();
        server.delete(parent);
        cluster.advance(11);
        assertThat(cluster.states(parent, added)).isEqualTo("FF");
    }

    @Test
    void adoptIsInheritedAndCanBeDeclined() {
        long root = cluster.submitOnly(StateMachineFixture.ALICE, 99, "", "adopt=true");
        cluster.runUntilIdle();
        long child = cluster.submitOnly(
                StateMachineFixture.ALICE.insideRun(server.job(root).runId()), 99, "", "");
        cluster.runUntilIdle();
        AuthenticatedCaller inChild =
                StateMachineFixture.ALICE.insideRun(server.job(child).runId());
        assertThat(server.job(cluster.submitOnly(inChild, 9, "", "")).parentOrArrayId())
                .hasValue(child);
        assertThat(server.job(cluster.submitOnly(inChild, 9, "", "parent=none")).parentOrArrayId())
                .isEmpty();
        assertThat(StateMachineFixture.refusal(() -> cluster.submitOnly(inChild, 9, "", "depend=afterok:" + root))
                        .hint())
                .contains("cycle");
        assertThat(StateMachineFixture.refusal(() -> await(child, Set.of(root), null))
                        .hint())
                .contains("waits for it");
        assertThat(StateMachineFixture.refusal(
                                () -> cluster.submitOnly(StateMachineFixture.BOB, 9, "", "parent=" + root))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void descendantsGoBeforeNewRootsButNotBeforeHigherPriorities() {
        server.createQueue("high", "Priority=9");
        long parent = cluster.submit("workq", "ncpus=4");
        long root = cluster.submit("workq", "ncpus=4");
        long urgent = cluster.submitOnly(StateMachineFixture.BOB, 5, "ncpus=4", "queue=high");
        long child = child(parent, 5, "ncpus=4");
        await(parent, null, null);
        assertThat(cluster.states(urgent, child, root)).isEqualTo("RQQ");
        cluster.advance(5);
        assertThat(cluster.states(urgent, child, root)).isEqualTo("FRQ");
    }

    @ParameterizedTest
    @CsvSource({"true,true,1,2", "true,false,2,1"})
    void whenWaitersHoldAllMemoryTheYoungestRerunnableTreeMakesWay(
            boolean first, boolean second, int runsOfFirst, int runsOfSecond) {
        JobScriptSimulator.JobPlan plan =
                JobScriptSimulator.JobPlan.parent("mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=3gb"));
        long older = scripts.submit(StateMachineFixture.ALICE, plan.withAttributes("Rerunable=" + first));
        long younger = scripts.submit(StateMachineFixture.BOB, plan.withAttributes("Rerunable=" + second));
        scripts.runFor(6);
        assertThat(cluster.comment(second ? younger : older))
                .contains("the youngest of the waiting jobs that held the memory");
        scripts.runUntilFinished(100);
        assertThat(List.of(server.job(older).runCount(), server.job(younger).runCount()))
                .containsExactly(runsOfFirst, runsOfSecond);
    }

    @Test
    void aJamThatNoRequeueClearsIsToldToTheOwners() {
        JobScriptSimulator.JobPlan plan = JobScriptSimulator.JobPlan.parent(
                        "mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=3gb"))
                .withAttributes("Rerunable=false");
        long a = scripts.submit(StateMachineFixture.ALICE, plan);
        long b = scripts.submit(StateMachineFixture.BOB, plan);
        scripts.runFor(6);
        assertThat(List.of(cluster.comment(a), cluster.comment(b)))
                .allMatch(comment -> comment.contains("is stuck: waiting jobs hold the memory"));
        assertThat(cluster.comment(b + 1)).contains("Jobs that wait for other jobs hold the memory");
        scripts.runFor(40);
        assertThat(cluster.alerts())
                .extracting(Alert::summary)
                .containsExactly("Job trees are jammed, in partitions: " + Partition.DEFAULT);
        server.delete(a);
        scripts.runUntilFinished(100);
        assertThat(server.outcome(b).exitStatus()).isZero();
        cluster.advance(35);
        assertThat(cluster.alerts()).isEmpty();
    }

    @Test
    void aTreeThatCanNeverFitCostsOthersNothing() {
        long hopeless = scripts.submit(
                StateMachineFixture.ALICE,
                JobScriptSimulator.JobPlan.parent("mem=4gb", JobScriptSimulator.JobPlan.leaf("mem=5gb")));
        long other = scripts.submit(
                StateMachineFixture.BOB,
                JobScriptSimulator.JobPlan.parent("mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=3gb")));
        scripts.runFor(60);
        assertThat(server.job(other).runCount()).isEqualTo(1);
        assertThat(server.outcome(other).exitStatus()).isZero();
        assertThat(cluster.comment(hopeless)).contains("is stuck");
    }

    @Test
    void aGuestThatGetsAChildStartsAgainAtHomeAndTreesCrossPartitions() {
        cluster.addPartition("a", 1);
        cluster.addPartition("b", 1);
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
        cluster.submitOnly(StateMachineFixture.BOB, 20, "ncpus=4", "queue=qa");
        long parent = scripts.submit(
                StateMachineFixture.ALICE,
                JobScriptSimulator.JobPlan.parent(
                                "", JobScriptSimulator.JobPlan.leaf("").withAttributes("queue=qb"))
                        .withAttributes("queue=qa"));
        scripts.runFor(10);
        assertThat(cluster.comment(parent)).startsWith("Not Running").contains("on borrowed nodes");
        scripts.runUntilFinished(100);
        assertThat(server.job(parent).lastRun().orElseThrow().placement().nodes())
                .containsExactly("a1");
        assertThat(server.outcome(parent).exitStatus()).isZero();
    }

    @Test
    void subjobsCanBeParents() {
        long array = scripts.submit(
                StateMachineFixture.ALICE,
                JobScriptSimulator.JobPlan.parent(
                                "ncpus=4",
                                JobScriptSimulator.JobPlan.leaf("ncpus=4")
                                        .withAttributes("array_indices_submitted=1-2"))
                        .withAttributes("array_indices_submitted=1-3"));
        scripts.runUntilFinished(100);
        assertThat(server.job(array).members().finished()).isEqualTo(3 * 4);
    }

    @Test
    void aHoldLeavesTheCommentOfAParentWhoseScriptHasEnded() {
        long parent = cluster.submit("workq", "");
        child(parent, 99, "");
        server.endRun(parent, FromMom.EndCause.EXITED, 0);
        server.control(StateMachineFixture.ALICE, new JobControl.Hold(Holds.parse("u")), parent);
        assertThat(cluster.comment(parent)).endsWith("and finished; 1 child has yet to finish");
    }

    @Test
    void anArrayThatHasGoneIsStillNamedWithBrackets() {
        long parent = cluster.submit("workq", "");
        long array = cluster.submitOnly(
                StateMachineFixture.ALICE, 9, "ncpus=9", "array_indices_submitted=1-2,parent=" + parent);
        long early = cluster.submitOnly(StateMachineFixture.ALICE, 9, "", "depend=afterok:" + array);
        server.delete(array);
        server.endRun(parent, FromMom.EndCause.EXITED, 0);
        assertThat(cluster.comment(parent)).endsWith("its child 1[].srv did");
        assertThat(cluster.comment(early)).contains("afterok:1[].srv can no longer");
    }

    @Test
    void aRequeuedJobIsHeldToTheDependenciesThatItIsGiven() {
        long requeued = cluster.submit("workq", "");
        server.control(StateMachineFixture.ALICE, new JobControl.Hold(Holds.parse("u")), requeued);
        server.control(StateMachineFixture.ROOT, new RerunJob(true), requeued);
        long first = cluster.submitOnly(StateMachineFixture.ALICE, 99, "ncpus=9", "depend=beforeok:" + requeued);
        server.delete(first);
        assertThat(server.outcome(requeued).isDropped()).isTrue();
    }

    @Test
    void aRunThatWasGivenUpAddsNoChildren() {
        long parent = cluster.submit("workq", "");
        JobTokens tokens = new JobTokens(server.writer, "secret", mom -> false);
        String token = tokens.withToken(parent, server.store.payload(parent).orElseThrow())
                .input()
                .variables()
                .get(Api.TOKEN_VARIABLE);
        assertThat(tokens.authenticate(token)).isPresent();
        assertThat(new JobTokens(server.writer, "secret", revoked -> true).authenticate(token))
                .isEmpty();
        server.control(StateMachineFixture.ROOT, new RerunJob(true), parent);
        cluster.runUntilIdle();
        assertThat(tokens.authenticate(token)).isEmpty();
        assertThat(StateMachineFixture.refusal(() -> cluster.submitOnly(
                                tokens.withEnclosingRun(StateMachineFixture.ALICE, token), 9, "", "parent=" + parent))
                        .hint())
                .contains("has ended");
        assertThat(tokens.withEnclosingRun(StateMachineFixture.BOB, token).run())
                .isNull();
    }

    @Test
    void whatAWaitNamesIsKeptBetweenItsRequests() {
        long waiter = cluster.submit("workq", "");
        long brief = cluster.submitOnly(StateMachineFixture.ALICE, 1, "", "");
        PendingWait wait = await(waiter, Set.of(brief, cluster.submit("workq", "")), null);
        cluster.advance(2);
        assertThat(cluster.activeServer().assembly.trees.waits.jobsToKeepInHistory())
                .contains(brief);
        cluster.activeServer().assembly.trees.waits.expire(wait);
        cluster.advance(2);
        assertThat(cluster.activeServer().assembly.trees.waits.jobsToKeepInHistory())
                .contains(brief);
        cluster.advance(30);
        assertThat(cluster.activeServer().assembly.trees.waits.jobsToKeepInHistory())
                .isEmpty();
    }

    @Test
    void aSubjobNeverMakesWayForItsOwnArray() {
        JobScriptSimulator.JobPlan subjobs = JobScriptSimulator.JobPlan.parent(
                        "mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=3gb"))
                .withAttributes("array_indices_submitted=1-3");
        long root = scripts.submit(StateMachineFixture.ALICE, JobScriptSimulator.JobPlan.parent("", subjobs));
        scripts.runUntilFinished(200);
        assertThat(server.outcome(root).exitStatus()).isZero();
    }

    @Test
    void aWaiterThatIsNoPartOfAJamDoesNotHideIt() {
        long bystander = cluster.submit("workq", "mem=1mb");
        child(bystander, 9999, "");
        await(bystander, null, null);
        JobScriptSimulator.JobPlan plan =
                JobScriptSimulator.JobPlan.parent("mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=3gb"));
        long a = scripts.submit(StateMachineFixture.ALICE, plan);
        long b = scripts.submit(StateMachineFixture.BOB, plan);
        scripts.runFor(60);
        assertThat(cluster.states(bystander, a, b)).isEqualTo("SFF");
    }

    @Test
    void aChildThatTheServersMemoryCanNeverHoldBesideItsParentCostsOthersNothing() {
        cluster.qmgr("set server default resources_available.mem=6gb");
        long hopeless = scripts.submit(
                StateMachineFixture.ALICE,
                JobScriptSimulator.JobPlan.parent("mem=3gb", JobScriptSimulator.JobPlan.leaf("mem=4gb")));
        long other = scripts.submit(
                StateMachineFixture.BOB,
                JobScriptSimulator.JobPlan.parent("mem=2gb", JobScriptSimulator.JobPlan.leaf("mem=2gb")));
        scripts.runFor(60);
        assertThat(cluster.states(other)).isEqualTo("F");
        assertThat(cluster.comment(hopeless)).contains("is stuck");
    }

    @Test
    void childrenThatHaveFinishedLeaveRoomForMore() {
        long parent = cluster.submit("workq", "");
        Job busy = server.job(parent).withMembers(ChildSummary.NONE.asParent(InputLimit.CHILDREN.max()));
        server.run(transaction -> {
            transaction.put(busy, ChangeAction.CHANGED, Actor.SERVER);
            return true;
        });
        assertThat(cluster.states(child(parent, 9, ""))).isEqualTo("R");
    }

    @Test
    void anExpressChildDoesNotRequeueItsOwnParent() {
        server.createQueue("express", "Priority=200");
        cluster.qmgr("set sched default preempt_order=R");
        long parent = cluster.submit("workq", "ncpus=4");
        long child = cluster.submitOnly(
                StateMachineFixture.ALICE.insideRun(server.job(parent).runId()),
                9,
                "",
                "queue=express,parent=" + parent);
        cluster.advance(2);
        assertThat(cluster.states(parent, child)).isEqualTo("RQ");
        cluster.submitOnly(StateMachineFixture.BOB, 9, "", "queue=express");
        cluster.advance(2);
        assertThat(cluster.states(parent)).isEqualTo("E");
    }

    @Test
    void aPreemptedChildWhoseMemoryWentToAWaiterIsAJamToo() {
        server.createQueue("express", "Priority=200");
        long parent = cluster.submit("workq", "mem=2gb");
        long child = child(parent, 20, "ncpus=4,mem=5gb");
        await(parent, null, null);
        long express = scripts.submit(
                StateMachineFixture.BOB,
                JobScriptSimulator.JobPlan.parent("mem=4gb", JobScriptSimulator.JobPlan.leaf("mem=3gb"))
                        .withAttributes("queue=express"));
        scripts.runFor(80);
        assertThat(cluster.states(parent, child)).isEqualTo("RF");
        assertThat(server.job(express).runCount()).isEqualTo(2);
    }
}
