package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.command.ImportHookProgram;
import org.partita.server.node.command.FailRunsOnDownNodes;

class MomLinksTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private Future<Void> payloadsLoad = Future.succeededFuture();
    private final MomLinksFixture parts =
            new MomLinksFixture(server.writer, job -> payloadsLoad.map(none -> server.store.payload(job)));
    private FakePeer<FromMom, ToMom> mom;

    @BeforeEach
    void connect() {
        mom = dial(StateMachineFixture.hello("a"));
    }

    @Test
    void aMessageThatNoFeatureHandlesIsFoundBeforeItArrives() {
        assertThatThrownBy(parts.links::requireAllMessagesHandled).hasMessageEndingWith("FromMom$HookReport");
    }

    @Test
    void aRunIsStartedStoppedAndForgottenOnlyOnceItsEndIsStored() {
        long job = server.submitAndStart("", "", "a");
        RunId run = server.job(job).runId();
        assertThat(mom.drainSent())
                .singleElement()
                .matches(order -> ((ToMom.Start) order).launch().jobId().equals("0.srv"));
        server.delete(job);
        assertThat(mom.drainSent()).containsExactly(new ToMom.Stop(run));

        server.store.pauseCommits();
        mom.sendToServer(server.endReport(job, EndCause.STOPPED, 271));
        assertThat(mom.drainSent()).isEmpty();
        server.store.finishCommit();
        assertThat(mom.drainSent()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aReturningMomIsReconciled() {
        long goesOn = server.submitAndStart("", "", "a");
        long ended = server.submitAndStart("", "", "a");
        long neverArrived = server.submitAndStart("", "", "a");
        RunId stale = new RunId(77, 1);
        mom.close();
        assertThat(server.view().node("a").orElseThrow().up()).isFalse();

        mom = dial(new FromMom.Hello(
                "a",
                ModelFixtures.hardware("a"),
                List.of(server.job(goesOn).runId(), stale),
                List.of(server.endReport(ended, EndCause.EXITED, 7))));
        List<ToMom> orders = mom.drainSent();
        assertThat(orders)
                .hasSize(4)
                .contains(new ToMom.SetRunMode(server.job(goesOn).runId(), RunMode.RUNNING))
                .startsWith(
                        new ToMom.Forget(stale),
                        new ToMom.Forget(server.job(ended).runId()));
        assertThat(((ToMom.Start) orders.get(3)).launch().run().job()).isEqualTo(neverArrived);
        assertThat(server.outcome(ended).exitStatus()).isEqualTo(7);
    }

    @Test
    void aJobDeletedWhileItsScriptLoadsIsNotStarted() {
        Promise<Void> loading = Promise.promise();
        payloadsLoad = loading.future();
        long job = server.submitAndStart("", "", "a");
        server.delete(job);
        loading.complete();
        assertThat(mom.drainSent())
                .containsExactly(new ToMom.Stop(server.job(job).runId()));
    }

    @Test
    void aLaunchThatWaitsForItsTurnIsMissedOnlyOnceItHasLeft() {
        Promise<Void> loading = Promise.promise();
        payloadsLoad = loading.future();
        server.submitAndStart("", "", "a");
        sendEmptyInventories();
        loading.complete();
        assertThat(parts.runs.drainRepairs()).isEmpty();
        assertThat(mom.drainSent()).hasSize(1);
        sendEmptyInventories();
        assertThat(parts.runs.drainRepairs().get("a")).contains("had not reached the mom");
        assertThat(mom.drainSent()).hasSize(1);
    }

    private void sendEmptyInventories() {
        for (int i = 0; i < 2; i++) {
            server.advance(FromMom.RunInventory.PERIOD.toSeconds());
            mom.sendToServer(new FromMom.RunInventory(List.of(), List.of()));
        }
    }

    @Test
    void anotherMomCannotTakeAConnectedNodesName() {
        NodeHardware other = new NodeHardware("a", "linux", 4, 4, 1, "test", "another life");
        assertThat(dial(new FromMom.Hello("a", other, List.of(), List.of())).closed)
                .isTrue();
        assertThat(mom.closed).isFalse();
    }

    @Test
    void aNodeWhoseMomDoesNotFindANewServerGoesDown() {
        server.writer.open();
        assertThat(mom.closed).isTrue();
        assertThat(isUpAfter(9, "a")).isTrue();
        assertThat(isUpAfter(1, "a")).isFalse();
    }

    @Test
    void absentMomsHaveTimeWhileOthersAreStillReturning() {
        NodeHardware hardware = server.view().node("a").orElseThrow().hardware();
        dial(new FromMom.Hello("b", hardware, List.of(), List.of()));
        server.writer.open();
        server.advance(8);
        dial(new FromMom.Hello("b", hardware, List.of(), List.of()));
        assertThat(isUpAfter(4, "a")).isTrue();
        dial(new FromMom.Hello("new", hardware, List.of(), List.of()));
        assertThat(isUpAfter(1, "a")).isFalse();
    }

    @Test
    void aRestoredCopysMomsGetPeriodicHooksOnlyOnceItIsLive() {
        server.qmgr("set server default restored_copy=true");
        for (String event : List.of("exechost_periodic", "execjob_end")) {
            server.qmgr("create hook " + event + " event=" + event);
            server.run(new ImportHookProgram(StateMachineFixture.ROOT, event, Script.of("#!/bin/sh")));
        }
        assertThat(latestHooks()).containsExactly("execjob_end");

        server.qmgr("set server default restored_copy=false");

        assertThat(latestHooks()).containsExactly("exechost_periodic", "execjob_end");
    }

    @Test
    void aLateNoticeOfAStopKeepsTheJobsAndEndsThoseThatWereGivenUp() {
        long job = server.submitAndStart("", "", "a");
        RunId run = server.job(job).runId();
        RunId stale = new RunId(job + 1, 1);
        FromMom.Stopped notice =
                new FromMom.Stopped("a", StateMachineFixture.hello("a").hardware(), List.of(run, stale));
        FakePeer<FromMom, ToMom> notifier = new FakePeer<>();
        parts.links.accept(notifier);
        notifier.sendToServer(notice);
        assertThat(notifier.drainSent()).isEmpty();

        mom.close();
        notifier.sendToServer(notice);
        assertThat(notifier.drainSent()).containsExactly(new ToMom.Forget(stale), new ToMom.Quit());
        server.advance(1000);
        server.writer.execute(new FailRunsOnDownNodes(0));
        assertThat(server.job(job).activeRun()).isPresent();
    }

    @Test
    void theRequeueDelayComesAfterTheOrdersThatFollowFromAHello() {
        RunId stale = new RunId(7, 1);
        server.store.pauseCommits();
        mom = dial(new FromMom.Hello("a", StateMachineFixture.hello("a").hardware(), List.of(stale), List.of()));
        mom.sendToServer(new FromMom.AskRequeueDelay());
        assertThat(mom.drainSent()).isEmpty();
        server.store.finishCommit();
        assertThat(mom.drainSent()).containsExactly(new ToMom.Forget(stale), new ToMom.RequeueDelay(310));
    }

    @Test
    void aMomThatKnowsTheRequeueDelayGetsANewOneAtOnce() {
        server.qmgr("set server default node_fail_requeue=100");
        assertThat(mom.drainSent()).noneMatch(ToMom.RequeueDelay.class::isInstance);
        mom.sendToServer(new FromMom.AskRequeueDelay());
        server.qmgr("set server default node_fail_requeue=20");
        assertThat(mom.drainSent()).containsExactly(new ToMom.RequeueDelay(100), new ToMom.RequeueDelay(20));
    }

    private List<String> latestHooks() {
        List<ToMom> heard = mom.drainSent();
        return ((ToMom.Hooks) heard.get(heard.size() - 1))
                .hooks().stream().map(Hook::name).toList();
    }

    private boolean isUpAfter(int seconds, String node) {
        server.advance(seconds);
        parts.registrar.markAbsentNodesDown();
        return server.view().node(node).orElseThrow().up();
    }

    private FakePeer<FromMom, ToMom> dial(FromMom.Hello hello) {
        FakePeer<FromMom, ToMom> peer = new FakePeer<>();
        parts.links.accept(peer);
        peer.sendToServer(hello);
        peer.skipIfNext(ToMom.Hooks.class);
        return peer;
    }
}
