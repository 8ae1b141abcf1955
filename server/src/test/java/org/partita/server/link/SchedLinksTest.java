package org.partita.server.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Promise;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Node;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fixture.FakeTimers;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.MutableClusterState;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.run.ProposalHandler;
import org.partita.server.job.status.JobComments;

class SchedLinksTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final SimpleMeterRegistry metrics = new SimpleMeterRegistry();
    private final SchedLinks links = new SchedLinks(server.writer, new SchedulerRequests(new FakeTimers()), metrics);
    private FakePeer<FromSched, ToSched> sched;
    private MutableClusterState seen;

    @BeforeEach
    void connect() {
        server.writer.addObserver(links);
        new ProposalHandler(server.writer, metrics).addTo(links);
        server.addNodes("a", "b");
        server.createQueue("qp", "partition=p");
        server.qmgr("set node b partition=p", "create sched s partition=p scheduling=true");
        sched = dial("s");
    }

    @Test
    void aSchedulerSeesOnlyItsPartition() {
        server.submit("");
        long own = server.submit(ALICE, "", "queue=qp");
        assertThat(view().jobs()).map(Job::id).containsExactly(own);
        assertThat(view().nodes()).map(Node::name).containsExactly("b");
        server.delete(own);
        server.qmgr("unset node b partition");
        assertThat(view().jobs()).isEmpty();
        assertThat(view().nodes()).isEmpty();
    }

    @Test
    void largeJobsGoInShortSlicesOfASnapshot() {
        String chunks = "ncpus=1" + "+ncpus=1".repeat(10_000);
        for (int i = 0; i < 3; i++) {
            server.submit(ALICE, "select=" + chunks, "queue=qp");
        }
        assertThat(dial("s").drainSent())
                .filteredOn(ToSched.Snapshot.class::isInstance)
                .hasSize(3);
    }

    @Test
    void aQueueBringsItsJobsAlong() {
        long job = server.submit("");
        server.qmgr("set queue workq partition=p");
        assertThat(view().jobs()).map(Job::id).containsExactly(job);
    }

    @Test
    void itSeesOtherPartitionsRunningJobsOnceTheyShareALimit() {
        server.submitAndStart("ncpus=3", "", "a");
        assertThat(view().jobs()).isEmpty();
        server.qmgr("set server default resources_available.ncpus=4");
        assertThat(view().serverTotals().assigned().amount("ncpus")).isEqualTo(3);
    }

    @Test
    void acceptedStartsArriveBeforeTheVerdictAndRefusalsAreCounted() {
        long first = server.submit(ALICE, "ncpus=4", "queue=qp");
        long second = server.submit(ALICE, "ncpus=4", "queue=qp");
        sched.drainSent();
        sched.sendToServer(new FromSched.Proposal(
                5, List.of(new FromSched.Start(first, List.of("b")), new FromSched.Start(second, List.of("b")))));
        List<ToSched> messages = sched.drainSent();
        assertThat(messages.get(0)).isEqualTo(new ToSched.Delta(List.of(new Change.PutJob(server.job(first)))));
        assertThat(((ToSched.ProposalResponse) messages.get(1)).refused())
                .map(ToSched.RefusedStart::job)
                .containsExactly(second);
        assertThat(metrics.get("partita.starts.refused")
                        .tag("reason", "Insufficient")
                        .counter()
                        .count())
                .isEqualTo(1);
    }

    @Test
    void changesDuringASlowSnapshotLeadToOneMore() {
        long job = server.submit("");
        Promise<Void> read = Promise.promise();
        sched.flushed = read.future();
        server.qmgr("set queue workq partition=p");
        sched.drainSent();
        server.qmgr("unset queue workq partition", "set queue workq partition=p", "unset queue workq partition");
        server.qmgr("set queue workq partition=p");
        long later = server.submit("");
        assertThat(sched.drainSent()).isEmpty();

        read.complete();
        assertThat(view().jobs()).map(Job::id).containsExactly(job, later);
    }

    @Test
    void everyPassIsTimed() {
        sched.sendToServer(new FromSched.PassCompleted(30));
        sched.sendToServer(new FromSched.PassCompleted(70));

        var passes = metrics.get("partita.scheduler.pass").tag("scheduler", "s").timer();
        assertThat(passes.count()).isEqualTo(2);
        assertThat(passes.totalTime(TimeUnit.MICROSECONDS)).isEqualTo(100);
    }

    @Test
    void aSchedulerMayDialAgainBeforeItsOldLinkIsDropped() {
        FakePeer<FromSched, ToSched> old = sched;
        sched = dial("s");
        long job = server.submit(ALICE, "", "queue=qp");

        assertThat(view().jobs()).map(Job::id).containsExactly(job);
        assertThat(sched.closed).isFalse();
        assertThat(old.drainSent()).endsWith(new ToSched.Dismissed("another copy of scheduler s has taken over"));
    }

    @Test
    void anUnknownNameAndADeletedSchedulerAreDismissed() {
        assertThat(dial("t").drainSent()).singleElement().asString().contains("create sched t");
        server.qmgr("delete sched s");
        assertThat(sched.drainSent()).endsWith(new ToSched.Dismissed("scheduler s was deleted"));
    }

    @Test
    void everyWaitingJobHasAReason() {
        JobComments comments = new JobComments(links::plan, ZoneOffset.UTC);
        long id = server.submit(ALICE, "", "queue=qp");
        Supplier<String> comment = () -> comments.comment(server.view(), server.job(id));
        assertThat(comment.get()).isEqualTo("Not Running: Waiting for the scheduler's next pass");
        sched.sendToServer(new FromSched.Plan(
                List.of(),
                List.of(new FromSched.ClassReason(
                        JobClass.of(server.job(id)), ReasonCode.TOO_FEW_FREE_NODES.reason()))));
        assertThat(comment.get()).isEqualTo("Not Running: Not enough free nodes available");
        sched.close();
        assertThat(comment.get()).isEqualTo("Not Running: Scheduler s is not running");
        server.qmgr("set sched s scheduling=false");
        assertThat(comment.get()).isEqualTo("Not Running: Scheduling is turned off for scheduler s");
        server.qmgr("unset node b partition");
        assertThat(comment.get()).isEqualTo("Not Running: Partition p has no nodes");
        server.qmgr("delete sched s");
        assertThat(comment.get()).isEqualTo("Not Running: Partition p has no scheduler");
        server.qmgr("set queue qp started=false");
        assertThat(comment.get()).isEqualTo("Not Running: Queue not started.");
    }

    private ClusterState view() {
        for (ToSched message : sched.drainSent()) {
            if (message instanceof ToSched.Snapshot snapshot) {
                seen = snapshot.first() ? new MutableClusterState() : seen;
                snapshot.changes().forEach(seen::apply);
            } else if (message instanceof ToSched.Delta delta) {
                delta.changes().forEach(seen::apply);
            }
        }
        return seen;
    }

    private FakePeer<FromSched, ToSched> dial(String name) {
        FakePeer<FromSched, ToSched> peer = new FakePeer<>();
        links.accept(peer);
        peer.sendToServer(new FromSched.Hello(name));
        return peer;
    }
}
