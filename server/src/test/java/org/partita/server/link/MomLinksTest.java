package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Hook;
import org.partita.core.fixture.Build;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.server.TestServer;
import org.partita.server.machine.config.ImportHook;
import org.partita.server.machine.node.FailDownNodes;

class MomLinksTest {
    private final TestServer server = new TestServer();
    private Future<Void> payloadsLoad = Future.succeededFuture();
    private final MomLinks links =
            new MomLinks(server.writer, job -> payloadsLoad.map(none -> server.store.payload(job)));
    private FakePeer<FromMom, ToMom> mom;

    @BeforeEach
    void connect() {
        server.writer.addObserver(links);
        mom = dial(TestServer.hello("a"));
    }

    @Test
    void aRunIsStartedStoppedAndForgottenOnlyOnceItsEndIsStored() {
        long job = server.running("", "", "a");
        RunId run = server.job(job).runId();
        assertThat(mom.take())
                .singleElement()
                .matches(order -> ((ToMom.Start) order).launch().jobId().equals("0.srv"));
        server.delete(job);
        assertThat(mom.take()).containsExactly(new ToMom.Stop(run));

        server.store.beSlow();
        mom.say(server.ended(job, Cause.STOPPED, 271));
        assertThat(mom.take()).isEmpty();
        server.store.finishCommit();
        assertThat(mom.take()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aReturningMomIsReconciled() {
        long goesOn = server.running("", "", "a");
        long ended = server.running("", "", "a");
        long neverArrived = server.running("", "", "a");
        RunId stale = new RunId(77, 1);
        mom.close();
        assertThat(server.view().node("a").orElseThrow().up()).isFalse();

        mom = dial(new FromMom.Hello(
                "a",
                Build.hardware("a"),
                List.of(server.job(goesOn).runId(), stale),
                List.of(server.ended(ended, Cause.EXITED, 7))));
        List<ToMom> orders = mom.take();
        assertThat(orders)
                .hasSize(4)
                .contains(new ToMom.Pause(server.job(goesOn).runId(), Pace.RUNNING))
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
        long job = server.running("", "", "a");
        server.delete(job);
        loading.complete();
        assertThat(mom.take()).containsExactly(new ToMom.Stop(server.job(job).runId()));
    }

    @Test
    void aLaunchThatWaitsForItsTurnIsMissedOnlyOnceItHasLeft() {
        Promise<Void> loading = Promise.promise();
        payloadsLoad = loading.future();
        server.running("", "", "a");
        callEmptyRolls();
        loading.complete();
        assertThat(links.takeRepairs()).isEmpty();
        assertThat(mom.take()).hasSize(1);
        callEmptyRolls();
        assertThat(links.takeRepairs().get("a")).contains("had not reached the mom");
        assertThat(mom.take()).hasSize(1);
    }

    private void callEmptyRolls() {
        for (int i = 0; i < 2; i++) {
            server.advance(FromMom.Roll.PERIOD.toSeconds());
            mom.say(new FromMom.Roll(List.of(), List.of()));
        }
    }

    @Test
    void anotherMomCannotTakeAConnectedNodesName() {
        Hardware other = new Hardware("a", "linux", 4, 4, 1, "test", "another life");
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
        Hardware hardware = server.view().node("a").orElseThrow().hardware();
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
            server.run(new ImportHook(TestServer.ROOT, event, Script.of("#!/bin/sh")));
        }
        assertThat(latestHooks()).containsExactly("execjob_end");

        server.qmgr("set server default restored_copy=false");

        assertThat(latestHooks()).containsExactly("exechost_periodic", "execjob_end");
    }

    @Test
    void aLateNoticeOfAStopKeepsTheJobsAndEndsThoseThatWereGivenUp() {
        long job = server.running("", "", "a");
        RunId run = server.job(job).runId();
        RunId stale = new RunId(job + 1, 1);
        FromMom.Stopped notice = new FromMom.Stopped("a", TestServer.hello("a").hardware(), List.of(run, stale));
        FakePeer<FromMom, ToMom> notifier = new FakePeer<>();
        links.accept(notifier);
        notifier.say(notice);
        assertThat(notifier.take()).isEmpty();

        mom.close();
        notifier.say(notice);
        assertThat(notifier.take()).containsExactly(new ToMom.Forget(stale), new ToMom.Quit());
        server.advance(1000);
        server.writer.execute(new FailDownNodes(0));
        assertThat(server.job(job).activeRun()).isPresent();
    }

    @Test
    void theRequeueDelayComesAfterTheOrdersThatFollowFromAHello() {
        RunId stale = new RunId(7, 1);
        server.store.beSlow();
        mom = dial(new FromMom.Hello("a", TestServer.hello("a").hardware(), List.of(stale), List.of()));
        mom.say(new FromMom.AskRequeueDelay());
        assertThat(mom.take()).isEmpty();
        server.store.finishCommit();
        assertThat(mom.take()).containsExactly(new ToMom.Forget(stale), new ToMom.RequeueDelay(310));
    }

    private List<String> latestHooks() {
        List<ToMom> heard = mom.take();
        return ((ToMom.Hooks) heard.get(heard.size() - 1))
                .hooks().stream().map(Hook::name).toList();
    }

    private boolean isUpAfter(int seconds, String node) {
        server.advance(seconds);
        links.markAbsentDown();
        return server.view().node(node).orElseThrow().up();
    }

    private FakePeer<FromMom, ToMom> dial(FromMom.Hello hello) {
        FakePeer<FromMom, ToMom> peer = new FakePeer<>();
        links.accept(peer);
        peer.say(hello);
        peer.skip(ToMom.Hooks.class);
        return peer;
    }
}
