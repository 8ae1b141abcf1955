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
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.state.Actor;
import org.partita.core.stream.StreamOperation;
import org.partita.core.stream.StreamResult;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.QueueDueJobs;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.state.ChangeAction;

class MultiNodeRunDispatchTest {
    private static final ResourceUsage USED = new ResourceUsage(5, 1000, 100, 200);

    private final StateMachineFixture server = new StateMachineFixture();
    private final MomLinksFixture parts =
            new MomLinksFixture(server.writer, id -> Future.succeededFuture(server.store.payload(id)));
    private final Map<String, FakePeer<FromMom, ToMom>> moms = new TreeMap<>();
    private long job;
    private RunId run = new RunId(0, 0);

    @BeforeEach
    void place() {
        Stream.of("a", "b", "c").forEach(node -> dial(node, List.of(), List.of()));
        job = server.submitAndStart("select=3:ncpus=1", "", "a", "b", "c");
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
        assertThat(parts.runs.latestSample(server.job(job)).orElseThrow().usage())
                .isEqualTo(new ResourceUsage(5, 3000, 300, 600));
    }

    @Test
    void theJobEndsWhenItsSistersHaveCleanedUpHoweverOftenTheySaySo() {
        start();
        end("a", EndCause.EXITED, 7);
        assertThat(mom("b").drainSent()).containsExactly(new ToMom.Stop(run));
        end("b", EndCause.STOPPED, 271);
        end("b", EndCause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('R');
        end("c", EndCause.STOPPED, 271);
        end("c", EndCause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isEqualTo(7);
        assertThat(server.outcome(job).usage()).isEqualTo(new ResourceUsage(5, 3000, 300, 600));
        moms.values().forEach(mom -> assertThat(mom.drainSent()).containsOnlyOnce(new ToMom.Forget(run)));
    }

    @Test
    void aSisterThatRejectsTheJobRequeuesItBeforeItsScriptRuns() {
        end("b", EndCause.NOT_STARTED, -1);
        end("b", EndCause.NOT_STARTED, -1);
        join("c");
        assertThat(mom("a").drainSent()).containsExactly(new ToMom.Stop(run, true));
        end("a", EndCause.STOPPED, 271);
        end("c", EndCause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(server.job(job).comment()).contains("could not start", "sister node b");

        assertThat(server.propose(job, "a", "b", "c")).contains(new Reason.NodeUnusable("b"));
        server.advance(5);
        server.run(new QueueDueJobs());
        assertThat(server.propose(job, "a", "b", "c")).isEmpty();
        end("b", EndCause.NOT_STARTED, -1);
        assertThat(mom("a").drainSent()).noneMatch(ToMom.Stop.class::isInstance);
    }

    @Test
    void aSilentSisterKeepsADeletedJobOnlySoLong() {
        start();
        server.delete(job);
        moms.values().forEach(mom -> assertThat(mom.drainSent()).containsExactly(new ToMom.Stop(run)));
        end("a", EndCause.STOPPED, 271);
        end("b", EndCause.STOPPED, 271);
        server.advance(RunDispatcher.SISTER_TIMEOUT_SECONDS);
        parts.runs.timeOutSisters();
        assertThat(server.state(job)).isEqualTo('E');
        server.advance(10);
        parts.runs.timeOutSisters();
        assertThat(server.outcome(job).exitStatus()).isEqualTo(271);
        assertThat(mom("c").drainSent()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aSisterThatIsDownDoesNotDelayTheEnd() {
        start();
        mom("c").close();
        end("a", EndCause.EXITED, 0);
        end("b", EndCause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isZero();
        dial("c", List.of(run), List.of());
        assertThat(mom("c").drainSent()).contains(new ToMom.Forget(run));
    }

    @Test
    void aSisterThatStaysDownRequeuesTheJob() {
        start();
        mom("c").close();
        server.advance(server.view().server().settings().get(Server.NODE_FAIL_REQUEUE));
        server.run(new FailRunsOnDownNodes(0));
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(mom("a").drainSent()).containsExactly(new ToMom.Forget(run));
    }

    @Test
    void aSistersTroubleExplainsAFailedScript() {
        start();
        end("b", EndCause.INTERRUPTED, -4);
        end("a", EndCause.EXITED, 255);
        end("c", EndCause.STOPPED, 271);
        assertThat(server.state(job)).isEqualTo('Q');
        assertThat(server.job(job).comment()).contains("sister node b");
    }

    @Test
    void aJobWhoseFilesHaveBeenStagedOutIsNotRunAgain() {
        server.run(transaction -> {
            Job running = server.job(job);
            JobSpec spec = running.spec();
            transaction.put(
                    running.withSpec(spec.with(spec.options().with(JobAttributes.STAGE_OUT, "a@store:a"))),
                    ChangeAction.CHANGED,
                    Actor.SERVER);
            return true;
        });
        start();
        end("b", EndCause.INTERRUPTED, -4);
        mom("a").sendToServer(
                        new FromMom.Ended(run, EndCause.EXITED, 255, USED, server.now(), "files are kept", false));
        end("c", EndCause.STOPPED, 271);
        assertThat(server.outcome(job).exitStatus()).isEqualTo(255);
        assertThat(server.job(job).comment()).contains("sister node b; files are kept");
    }

    @Test
    void aNewServerGathersTheEndFromTheMomsAsTheyReturn() {
        start();
        server.writer.open();
        dial("a", List.of(), List.of(ended(EndCause.EXITED, 3)));
        dial("b", List.of(run), List.of());
        assertThat(mom("b").drainSent()).contains(new ToMom.Stop(run));
        end("b", EndCause.STOPPED, 271);
        dial("c", List.of(), List.of(ended(EndCause.STOPPED, 271)));
        assertThat(server.outcome(job).exitStatus()).isEqualTo(3);
        assertThat(server.outcome(job).usage().cpuMillis()).isEqualTo(3000);
    }

    @Test
    void suspensionReachesEveryNode() {
        start();
        server.run(transaction -> {
            Job running = server.job(job);
            transaction.put(
                    running.withRun(running.activeRun().orElseThrow().suspended(transaction.now(), List.of())),
                    ChangeAction.CHANGED,
                    Actor.SERVER);
            return true;
        });
        moms.values()
                .forEach(mom -> assertThat(mom.drainSent()).containsExactly(new ToMom.SetRunMode(run, RunMode.FROZEN)));
    }

    @Test
    void aQuestionIsToBeRepeatedWhenItsLinkBreaks() {
        Future<StreamResult> answer = parts.links.sendStreamRequest(
                "b", id -> new ToMom.OperateOnStream(id, run, "00", new StreamOperation.Read(0)));
        mom("b").close();
        assertThat(answer.cause())
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNAVAILABLE));
    }

    private void start() {
        Stream.of("b", "c", "a").forEach(this::join);
        moms.values().forEach(FakePeer::drainSent);
    }

    private void join(String node) {
        mom(node).sendToServer(new FromMom.Progress(List.of(new FromMom.UsageSample(run, 1, "/", USED))));
    }

    private void end(String node, EndCause cause, int status) {
        mom(node).sendToServer(ended(cause, status));
    }

    private FromMom.Ended ended(EndCause cause, int status) {
        return new FromMom.Ended(run, cause, status, USED, server.now(), null);
    }

    private List<Integer> chunksStartedOn(String node) {
        return mom(node).drainSent().stream()
                .map(order -> ((ToMom.Start) order).launch().chunk())
                .toList();
    }

    private FakePeer<FromMom, ToMom> mom(String node) {
        return requireNonNull(moms.get(node));
    }

    private void dial(String node, List<RunId> running, List<FromMom.Ended> ended) {
        moms.put(node, new FakePeer<>());
        parts.links.accept(mom(node));
        mom(node).sendToServer(new FromMom.Hello(node, ModelFixtures.hardware(node), running, ended));
        if (running.isEmpty()) {
            mom(node).drainSent();
        }
    }
}
