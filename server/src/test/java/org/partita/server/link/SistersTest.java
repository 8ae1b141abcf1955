package org.partita.server.link;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.stream.Move;
import org.partita.core.stream.Result;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.partita.server.TestServer;
import org.partita.server.machine.Action;
import org.partita.server.machine.job.WakeDueJobs;
import org.partita.server.machine.node.FailDownNodes;

class SistersTest {
    private static final Usage USED = new Usage(5, 1000, 100, 200);

    private final TestServer server = new TestServer();
    private final MomLinks links = new MomLinks(server.writer, id -> Future.succeededFuture(server.store.payload(id)));
    private final Map<String, FakePeer<FromMom, ToMom>> moms = new TreeMap<>();
    private long job;
    private RunId run = new RunId(0, 0);

    @BeforeEach
    void place() {
        server.writer.addObserver(links);
        Stream.of("a", "b", "c").forEach(node -> dial(node, List.of(), List.of()));
        job = server.running("select=3:ncpus=1", "", "a", "b", "c");
        run = server.job(job).runId();
    }

    @Test
    void theScriptStartsWhenEverySisterHasJoined() {
        assertThat(chunksStartedOn("c")).containsExactly(2);
        join("b");
        assertThat(chunksStartedOn("a")).isEmpty();
        join("c");
        join("c");
        assertThat(chunksStartedOn("a")).containsExactly(0);
        join("a");
        assertThat(links.sample(server.job(job)).orElseThrow().usage()).isEqualTo(new Usage(5, 3000, 300, 600));
    }

    @Test
    void theJobEndsWhenItsSistersHaveCleanedUpHoweverOftenTheySaySo() {
        start();
        end("a", Cause.EXITED, 7);
        assertThat(mom("b").take()).containsExactly(new ToMom.Stop(run));
        end("b", Cause.STOPPED, 271);
        end("b", Cause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('R');
        end("c", Cause.STOPPED, 271);
        end("c", Cause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isEqualTo(7);
        assertThat(server.outcome(job).usage()).isEqualTo(new Usage(5, 3000, 300, 600));
        moms.values().forEach(mom -> assertThat(mom.take()).containsOnlyOnce(new ToMom.Forget(run)));
    }

    @Test
    void aSisterThatRejectsTheJobRequeuesItBeforeItsScriptRuns() {
        end("b", Cause.NOT_STARTED, -1);
        end("b", Cause.NOT_STARTED, -1);
        join("c");
        assertThat(mom("a").take()).containsExactly(new ToMom.Stop(run, true));
        end("a", Cause.STOPPED, 271);
        end("c", Cause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(server.job(job).comment()).contains("could not start", "sister node b");

        assertThat(server.propose(job, "a", "b", "c")).contains(new Reason.NodeUnusable("b"));
        server.advance(5);
        server.run(new WakeDueJobs());
        assertThat(server.propose(job, "a", "b", "c")).isEmpty();
        end("b", Cause.NOT_STARTED, -1);
        assertThat(mom("a").take()).noneMatch(ToMom.Stop.class::isInstance);
    }

    @Test
    void aSilentSisterKeepsADeletedJobOnlySoLong() {
        start();
        server.delete(job);
        moms.values().forEach(mom -> assertThat(mom.take()).containsExactly(new ToMom.Stop(run)));
        end("a", Cause.STOPPED, 271);
        end("b", Cause.STOPPED, 271);
        server.advance(RunDirector.SISTER_PATIENCE_SECONDS);
        links.giveUpSisters();
        assertThat(server.state(job)).isEqualTo('E');
        server.advance(10);
        links.giveUpSisters();
        assertThat(server.outcome(job).exitStatus()).isEqualTo(271);
        assertThat(mom("c").take()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aSisterThatIsDownDoesNotDelayTheEnd() {
        start();
        mom("c").close();
        end("a", Cause.EXITED, 0);
        end("b", Cause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isZero();
        dial("c", List.of(run), List.of());
        assertThat(mom("c").take()).contains(new ToMom.Forget(run));
    }

    @Test
    void aSisterThatStaysDownRequeuesTheJob() {
        start();
        mom("c").close();
        server.advance(server.view().server().settings().get(Server.NODE_FAIL_REQUEUE));
        server.run(new FailDownNodes(0));
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(mom("a").take()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aSistersTroubleExplainsAFailedScript() {
        start();
        end("b", Cause.INTERRUPTED, -4);
        end("a", Cause.EXITED, 255);
        end("c", Cause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(server.job(job).comment()).contains("sister node b");
    }

    @Test
    void aJobWhoseFilesHaveBeenStagedOutIsNotRunAgain() {
        server.run(step -> {
            Job running = server.job(job);
            JobSpec spec = running.spec();
            step.put(
                    running.withSpec(spec.with(spec.options().with(JobAttributes.STAGE_OUT, "a@store:a"))),
                    Action.CHANGED,
                    "test");
            return true;
        });
        start();
        end("b", Cause.INTERRUPTED, -4);
        mom("a").say(new FromMom.Ended(run, Cause.EXITED, 255, USED, server.now(), "files are kept", false));
        end("c", Cause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isEqualTo(255);
        assertThat(server.job(job).comment()).contains("sister node b; files are kept");
    }

    @Test
    void aNewServerGathersTheEndFromTheMomsAsTheyReturn() {
        start();
        server.writer.open();
        dial("a", List.of(), List.of(ended(Cause.EXITED, 3)));
        dial("b", List.of(run), List.of());
        assertThat(mom("b").take()).contains(new ToMom.Stop(run));
        end("b", Cause.STOPPED, 271);
        dial("c", List.of(), List.of(ended(Cause.STOPPED, 271)));
        assertThat(server.outcome(job).exitStatus()).isEqualTo(3);
        assertThat(server.outcome(job).usage().cpuMillis()).isEqualTo(3000);
    }

    @Test
    void suspensionReachesEveryNode() {
        start();
        server.run(step -> {
            Job running = server.job(job);
            step.put(
                    running.withRun(running.activeRun().orElseThrow().suspended(step.now(), List.of())),
                    Action.CHANGED,
                    "test");
            return true;
        });
        moms.values().forEach(mom -> assertThat(mom.take()).containsExactly(new ToMom.Pause(run, Pace.FROZEN)));
    }

    @Test
    void aQuestionIsToBeRepeatedWhenItsLinkBreaks() {
        Future<Result> answer = links.ask("b", id -> new ToMom.MoveStream(id, run, "00", new Move.Read(0)));
        mom("b").close();
        assertThat(answer.cause())
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNAVAILABLE));
    }

    private void start() {
        Stream.of("b", "c", "a").forEach(this::join);
        moms.values().forEach(FakePeer::take);
    }

    private void join(String node) {
        mom(node).say(new FromMom.Progress(List.of(new FromMom.Sample(run, 1, "/", USED))));
    }

    private void end(String node, Cause cause, int status) {
        mom(node).say(ended(cause, status));
    }

    private FromMom.Ended ended(Cause cause, int status) {
        return new FromMom.Ended(run, cause, status, USED, server.now(), null);
    }

    private List<Integer> chunksStartedOn(String node) {
        return mom(node).take().stream()
                .map(order -> ((ToMom.Start) order).launch().chunk())
                .toList();
    }

    private FakePeer<FromMom, ToMom> mom(String node) {
        return requireNonNull(moms.get(node));
    }

    private void dial(String node, List<RunId> running, List<FromMom.Ended> ended) {
        moms.put(node, new FakePeer<>());
        links.accept(mom(node));
        mom(node).say(new FromMom.Hello(node, Build.hardware(node), running, ended));
        if (running.isEmpty()) {
            mom(node).take();
        }
    }
}
