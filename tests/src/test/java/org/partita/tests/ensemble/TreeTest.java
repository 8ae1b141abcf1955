package org.partita.tests.ensemble;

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
import org.partita.core.error.Limit;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.Members;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Rerun;
import org.partita.server.tree.JobTokens;
import org.partita.server.tree.OpenWait;

class TreeTest {
    private final Ensemble cluster = new Ensemble();
    private final TestServer server = cluster.server;
    private final Scripts scripts = new Scripts(cluster);

    TreeTest() {
        cluster.startMom("n1");
        cluster.settle();
    }

    private long child(long parent, long seconds, String resources) {
        long child = cluster.post(
                TestServer.ALICE.inside(server.job(parent).runId()), seconds, resources, "parent=" + parent);
        cluster.settle();
        return child;
    }

    private OpenWait await(long job, Set<Long> named, String key) {
        OpenWait wait = scripts.await(server.job(job).runId(), named, key);
        cluster.settle();
        return wait;
    }

    @Test
    void aParentHoldsNothingOnceItsScriptEndsAndFailsWithAChildThatItDidNotWaitFor() {
        long parent = cluster.submit("workq", "ncpus=4");
        long child = child(parent, 99, "ncpus=4");
        long after = cluster.post(TestServer.ALICE, 9, "ncpus=0", "depend=afternotok:" + parent);
        server.end(parent, FromMom.Cause.EXITED, 0);
        assertThat(cluster.comment(parent)).endsWith("and finished; 1 child has yet to finish");
        assertThat(cluster.states(parent, child, after)).isEqualTo("BRH");
        server.end(child, FromMom.Cause.EXITED, 3);
        assertThat(cluster.comment(parent)).endsWith("and failed because its child 1.srv did");
        assertThat(cluster.states(parent, child, after)).isEqualTo("FFR");
    }

    @Test
    void aWaitReportsAFailureOnceAndTheParentNoLongerAnswersForIt() {
        long parent = cluster.submit("workq", "");
        long child = child(parent, 99, "");
        server.end(child, FromMom.Cause.EXITED, 3);
        assertThat(await(parent, null, "a").answer().result()).contains(Set.of(child));
        assertThat(await(parent, null, "a").answer().result()).as("a repeat").contains(Set.of(child));
        assertThat(await(parent, null, "b").answer().result()).contains(Set.of());
        server.end(parent, FromMom.Cause.EXITED, 0);
        assertThat(server.outcome(parent).exitStatus()).isZero();
    }

    @Test
    void aWaiterKeepsOnlyMemoryAndResumesBeforeTheTopJob() {
        cluster.qmgr("set server default max_run=[u:alice=1]");
        long parent = cluster.submit("workq", "ncpus=4,mem=1gb,walltime=100");
        long top = cluster.post(TestServer.BOB, 9, "ncpus=4,walltime=9", "");
        long child = child(parent, 500, "ncpus=2");
        OpenWait wait = await(parent, null, null);
        assertThat(cluster.states(parent, child, top)).isEqualTo("SRQ");
        assertThat(server.view().nodeLoad("n1").assigned().amount("mem")).isEqualTo(1L << 30);
        cluster.pass(500);
        assertThat(wait.answer().result()).contains(Set.of());
        assertThat(cluster.states(parent, child, top)).isEqualTo("RFQ");
        assertThat(server.job(parent).activeRun().orElseThrow().secondsRun(server.now()))
                .isZero();
    }

    @Test
    void aWaitIsAnsweredOnlyWhenTheResourcesAreBackWhichAReservationsJobsHaveFirst() {
        long parent = cluster.submit("workq", "ncpus=4,walltime=15");
        String reservation = new Reserving(cluster).confirmed(TestServer.BOB, "start=20 duration=60 ncpus=4");
        cluster.post(TestServer.BOB, 999, "ncpus=4", "queue=" + reservation);
        cluster.startMom("spare");
        child(parent, 30, "walltime=40");
        OpenWait wait = await(parent, null, null);
        cluster.pass(70);
        assertThat(wait.answer().isComplete()).isFalse();
        cluster.pass(25);
        assertThat(wait.answer().result()).contains(Set.of());
    }

    @Test
    void aJobThatStopsAskingIsResumed() {
        long parent = cluster.submit("workq", "");
        child(parent, 999, "");
        cluster.head().waits.expire(await(parent, null, null));
        cluster.pass(20);
        assertThat(cluster.states(parent)).isEqualTo("S");
        cluster.pass(12);
        assertThat(cluster.states(parent)).isEqualTo("R");
        cluster.head().waits.abandon(await(parent, null, null));
        cluster.settle();
        assertThat(cluster.states(parent)).isEqualTo("R");
    }

    @Test
    void aRequeueTakesTheChildrenOfThatRunAndLeavesThoseFromOutside() {
        long parent = cluster.submit("workq", "");
        long own = child(parent, 999, "");
        long grandchild = child(own, 999, "ncpus=4");
        long added = cluster.post(TestServer.ALICE, 999, "", "parent=" + parent);
        server.control(TestServer.ROOT, new Rerun(false), parent);
        cluster.pass(11);
        assertThat(cluster.states(parent, own, grandchild, added)).isEqualTo("RFFR");
        assertThat(cluster.comment(own)).endsWith("part of job 0.srv, which was requeued");
        assertThat(server.job(parent).members().unseen()).isEmpty();
        server.delete(parent);
        cluster.pass(11);
        assertThat(cluster.states(parent, added)).isEqualTo("FF");
    }

    @Test
    void adoptIsInheritedAndCanBeDeclined() {
        long root = cluster.post(TestServer.ALICE, 99, "", "adopt=true");
        cluster.settle();
        long child = cluster.post(TestServer.ALICE.inside(server.job(root).runId()), 99, "", "");
        cluster.settle();
        Caller inChild = TestServer.ALICE.inside(server.job(child).runId());
        assertThat(server.job(cluster.post(inChild, 9, "", "")).head()).hasValue(child);
        assertThat(server.job(cluster.post(inChild, 9, "", "parent=none")).head())
                .isEmpty();
        assertThat(TestServer.refusal(() -> cluster.post(inChild, 9, "", "depend=afterok:" + root))
                        .hint())
                .contains("cycle");
        assertThat(TestServer.refusal(() -> await(child, Set.of(root), null)).hint())
                .contains("waits for it");
        assertThat(TestServer.refusal(() -> cluster.post(TestServer.BOB, 9, "", "parent=" + root))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void descendantsGoBeforeNewRootsButNotBeforeHigherPriorities() {
        server.queue("high", "Priority=9");
        long parent = cluster.submit("workq", "ncpus=4");
        long root = cluster.submit("workq", "ncpus=4");
        long urgent = cluster.post(TestServer.BOB, 5, "ncpus=4", "queue=high");
        long child = child(parent, 5, "ncpus=4");
        await(parent, null, null);
        assertThat(cluster.states(urgent, child, root)).isEqualTo("RQQ");
        cluster.pass(5);
        assertThat(cluster.states(urgent, child, root)).isEqualTo("FRQ");
    }

    @ParameterizedTest
    @CsvSource({"true,true,1,2", "true,false,2,1"})
    void whenWaitersHoldAllMemoryTheYoungestRerunnableTreeMakesWay(
            boolean first, boolean second, int runsOfFirst, int runsOfSecond) {
        Scripts.Plan plan = Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=3gb"));
        long older = scripts.submit(TestServer.ALICE, plan.with("Rerunable=" + first));
        long younger = scripts.submit(TestServer.BOB, plan.with("Rerunable=" + second));
        scripts.play(6);
        assertThat(cluster.comment(second ? younger : older))
                .contains("the youngest of the waiting jobs that held the memory");
        scripts.playToTheEnd(100);
        assertThat(List.of(server.job(older).runCount(), server.job(younger).runCount()))
                .containsExactly(runsOfFirst, runsOfSecond);
    }

    @Test
    void aJamThatNoRequeueClearsIsToldToTheOwners() {
        Scripts.Plan plan =
                Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=3gb")).with("Rerunable=false");
        long a = scripts.submit(TestServer.ALICE, plan);
        long b = scripts.submit(TestServer.BOB, plan);
        scripts.play(6);
        assertThat(List.of(cluster.comment(a), cluster.comment(b)))
                .allMatch(comment -> comment.contains("is stuck: waiting jobs hold the memory"));
        assertThat(cluster.comment(b + 1)).contains("Jobs that wait for other jobs hold the memory");
        scripts.play(40);
        assertThat(cluster.alerts())
                .extracting(Alert::summary)
                .containsExactly("Job trees are jammed, in partitions: " + Partition.DEFAULT);
        server.delete(a);
        scripts.playToTheEnd(100);
        assertThat(server.outcome(b).exitStatus()).isZero();
        cluster.pass(35);
        assertThat(cluster.alerts()).isEmpty();
    }

    @Test
    void aTreeThatCanNeverFitCostsOthersNothing() {
        long hopeless = scripts.submit(TestServer.ALICE, Scripts.Plan.parent("mem=4gb", Scripts.Plan.leaf("mem=5gb")));
        long other = scripts.submit(TestServer.BOB, Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=3gb")));
        scripts.play(60);
        assertThat(server.job(other).runCount()).isEqualTo(1);
        assertThat(server.outcome(other).exitStatus()).isZero();
        assertThat(cluster.comment(hopeless)).contains("is stuck");
    }

    @Test
    void aGuestThatGetsAChildStartsAgainAtHomeAndTreesCrossPartitions() {
        cluster.partition("a", 1);
        cluster.partition("b", 1);
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
        cluster.post(TestServer.BOB, 20, "ncpus=4", "queue=qa");
        long parent = scripts.submit(
                TestServer.ALICE,
                Scripts.Plan.parent("", Scripts.Plan.leaf("").with("queue=qb")).with("queue=qa"));
        scripts.play(10);
        assertThat(cluster.comment(parent)).startsWith("Not Running").contains("on borrowed nodes");
        scripts.playToTheEnd(100);
        assertThat(server.job(parent).lastRun().orElseThrow().placement().nodes())
                .containsExactly("a1");
        assertThat(server.outcome(parent).exitStatus()).isZero();
    }

    @Test
    void subjobsCanBeParents() {
        long array = scripts.submit(
                TestServer.ALICE,
                Scripts.Plan.parent("ncpus=4", Scripts.Plan.leaf("ncpus=4").with("array_indices_submitted=1-2"))
                        .with("array_indices_submitted=1-3"));
        scripts.playToTheEnd(100);
        assertThat(server.job(array).members().finished()).isEqualTo(3 * 4);
    }

    @Test
    void aHoldLeavesTheCommentOfAParentWhoseScriptHasEnded() {
        long parent = cluster.submit("workq", "");
        child(parent, 99, "");
        server.end(parent, FromMom.Cause.EXITED, 0);
        server.control(TestServer.ALICE, new JobControl.Hold(Holds.parse("u")), parent);
        assertThat(cluster.comment(parent)).endsWith("and finished; 1 child has yet to finish");
    }

    @Test
    void anArrayThatHasGoneIsStillNamedWithBrackets() {
        long parent = cluster.submit("workq", "");
        long array = cluster.post(TestServer.ALICE, 9, "ncpus=9", "array_indices_submitted=1-2,parent=" + parent);
        long early = cluster.post(TestServer.ALICE, 9, "", "depend=afterok:" + array);
        server.delete(array);
        server.end(parent, FromMom.Cause.EXITED, 0);
        assertThat(cluster.comment(parent)).endsWith("its child 1[].srv did");
        assertThat(cluster.comment(early)).contains("afterok:1[].srv can no longer");
    }

    @Test
    void aRequeuedJobIsHeldToTheDependenciesThatItIsGiven() {
        long requeued = cluster.submit("workq", "");
        server.control(TestServer.ALICE, new JobControl.Hold(Holds.parse("u")), requeued);
        server.control(TestServer.ROOT, new Rerun(true), requeued);
        long first = cluster.post(TestServer.ALICE, 99, "ncpus=9", "depend=beforeok:" + requeued);
        server.delete(first);
        assertThat(server.outcome(requeued).isDropped()).isTrue();
    }

    @Test
    void aRunThatWasGivenUpAddsNoChildren() {
        long parent = cluster.submit("workq", "");
        JobTokens tokens = new JobTokens(server.writer, "secret", mom -> false);
        String token = tokens.granted(parent, server.store.payload(parent).orElseThrow())
                .input()
                .variables()
                .get(Api.TOKEN_VARIABLE);
        assertThat(tokens.holder(token)).isPresent();
        assertThat(new JobTokens(server.writer, "secret", revoked -> true).holder(token))
                .isEmpty();
        server.control(TestServer.ROOT, new Rerun(true), parent);
        cluster.settle();
        assertThat(tokens.holder(token)).isEmpty();
        assertThat(TestServer.refusal(
                                () -> cluster.post(tokens.locate(TestServer.ALICE, token), 9, "", "parent=" + parent))
                        .hint())
                .contains("has ended");
        assertThat(tokens.locate(TestServer.BOB, token).run()).isNull();
    }

    @Test
    void whatAWaitNamesIsKeptBetweenItsRequests() {
        long waiter = cluster.submit("workq", "");
        long brief = cluster.post(TestServer.ALICE, 1, "", "");
        OpenWait wait = await(waiter, Set.of(brief, cluster.submit("workq", "")), null);
        cluster.pass(2);
        assertThat(cluster.head().waits.named()).contains(brief);
        cluster.head().waits.expire(wait);
        cluster.pass(2);
        assertThat(cluster.head().waits.named()).contains(brief);
        cluster.pass(30);
        assertThat(cluster.head().waits.named()).isEmpty();
    }

    @Test
    void aSubjobNeverMakesWayForItsOwnArray() {
        Scripts.Plan subjobs =
                Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=3gb")).with("array_indices_submitted=1-3");
        long root = scripts.submit(TestServer.ALICE, Scripts.Plan.parent("", subjobs));
        scripts.playToTheEnd(200);
        assertThat(server.outcome(root).exitStatus()).isZero();
    }

    @Test
    void aWaiterThatIsNoPartOfAJamDoesNotHideIt() {
        long bystander = cluster.submit("workq", "mem=1mb");
        child(bystander, 9999, "");
        await(bystander, null, null);
        Scripts.Plan plan = Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=3gb"));
        long a = scripts.submit(TestServer.ALICE, plan);
        long b = scripts.submit(TestServer.BOB, plan);
        scripts.play(60);
        assertThat(cluster.states(bystander, a, b)).isEqualTo("SFF");
    }

    @Test
    void aChildThatTheServersMemoryCanNeverHoldBesideItsParentCostsOthersNothing() {
        cluster.qmgr("set server default resources_available.mem=6gb");
        long hopeless = scripts.submit(TestServer.ALICE, Scripts.Plan.parent("mem=3gb", Scripts.Plan.leaf("mem=4gb")));
        long other = scripts.submit(TestServer.BOB, Scripts.Plan.parent("mem=2gb", Scripts.Plan.leaf("mem=2gb")));
        scripts.play(60);
        assertThat(cluster.states(other)).isEqualTo("F");
        assertThat(cluster.comment(hopeless)).contains("is stuck");
    }

    @Test
    void childrenThatHaveFinishedLeaveRoomForMore() {
        long parent = cluster.submit("workq", "");
        Job busy = server.job(parent).withMembers(Members.NONE.asParental(Limit.CHILDREN.most()));
        server.run(step -> {
            step.put(busy, Action.CHANGED, "test");
            return true;
        });
        assertThat(cluster.states(child(parent, 9, ""))).isEqualTo("R");
    }

    @Test
    void anExpressChildDoesNotRequeueItsOwnParent() {
        server.queue("express", "Priority=200");
        cluster.qmgr("set sched default preempt_order=R");
        long parent = cluster.submit("workq", "ncpus=4");
        long child = cluster.post(
                TestServer.ALICE.inside(server.job(parent).runId()), 9, "", "queue=express,parent=" + parent);
        cluster.pass(2);
        assertThat(cluster.states(parent, child)).isEqualTo("RQ");
        cluster.post(TestServer.BOB, 9, "", "queue=express");
        cluster.pass(2);
        assertThat(cluster.states(parent)).isEqualTo("E");
    }

    @Test
    void aPreemptedChildWhoseMemoryWentToAWaiterIsAJamToo() {
        server.queue("express", "Priority=200");
        long parent = cluster.submit("workq", "mem=2gb");
        long child = child(parent, 20, "ncpus=4,mem=5gb");
        await(parent, null, null);
        long express = scripts.submit(
                TestServer.BOB,
                Scripts.Plan.parent("mem=4gb", Scripts.Plan.leaf("mem=3gb")).with("queue=express"));
        scripts.play(80);
        assertThat(cluster.states(parent, child)).isEqualTo("RF");
        assertThat(server.job(express).runCount()).isEqualTo(2);
    }
}
