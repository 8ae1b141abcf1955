package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.refusal;

import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Holds;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.service.RoutingQueueForwarder;
import org.partita.server.job.status.JobComments;

class RoutingQueueTest {

    private final StateMachineFixture server = new StateMachineFixture();
    private final RoutingQueueForwarder forwarder = new RoutingQueueForwarder(server.writer);

    RoutingQueueTest() {
        server.writer.addObserver(forwarder);
        server.createQueue("run", "from_route_only=true");
        router("door", "run");
        server.qmgr("set server default default_queue=door");
    }

    @ParameterizedTest
    @CsvSource({
        "door started=false, door started=true, the queue is not started",
        "run enabled=false, run enabled=true, run is not enabled",
        "run max_queued=[o:PBS_ALL=0], run max_queued=[o:PBS_ALL=1], max_queued = [o:PBS_ALL=0] on queue run",
        "run enabled=false, door route_destinations+=workq, run is not enabled"
    })
    void aJobWaitsAndSaysWhyUntilTheQueuesChange(String closing, String opening, String why) {
        server.qmgr("set queue " + closing);
        long job = server.submit("");
        assertThat(comment(job)).startsWith("Not Running: Waiting in routing queue door: " + why);
        assertThat(server.view().schedOf(server.view().queueOf(server.job(job))))
                .isEmpty();
        server.qmgr("set queue " + opening);
        assertThat(queue(job)).isIn("run", "workq");
    }

    @Test
    void roomGoesToTheOldestJobThatCanUseIt() {
        server.qmgr("set queue run max_queued=[u:PBS_GENERIC=1],[o:PBS_ALL=2]");
        long first = server.submit("");
        long second = server.submit("");
        long third = server.submit("");
        long other = server.submit(BOB, "", "");
        assertThat(Stream.of(first, second, third, other).map(this::queue))
                .containsExactly("run", "door", "door", "run");
        server.delete(first);
        assertThat(Stream.of(second, third).map(this::queue)).containsExactly("run", "door");
    }

    @Test
    void aNewJobDoesNotTakeTheRoomThatAnOlderOneWaitsFor() {
        server.qmgr("set queue run max_queued=[o:PBS_ALL=1]");
        long first = server.submit("");
        long older = server.submit("");
        long newer = server.run(transaction -> {
            RunCompletion.delete(transaction, server.job(first), StateMachineFixture.ROOT.actor());
            return StateMachineFixture.submission(ALICE, "", "").decide(transaction);
        });
        assertThat(Stream.of(older, newer).map(this::queue)).containsExactly("run", "door");
    }

    @Test
    void aStartMakesRoomUnderAThreshold() {
        server.addNodes("a");
        server.qmgr("set queue run queued_jobs_threshold=[o:PBS_ALL=1]");
        long first = server.submit("");
        long second = server.submit("");
        assertThat(server.propose(second, "a")).isPresent();
        assertThat(server.propose(first, "a")).isEmpty();
        assertThat(queue(second)).isEqualTo("run");
    }

    @Test
    void heldAndWaitingJobsStayUnlessTheQueueRoutesThem() {
        long held = server.submit(ALICE, "", "Hold_Types=u");
        long released = server.submit(ALICE, "", "Hold_Types=u");
        long due = server.submit(ALICE, "", "Execution_Time=" + (server.now() + 10));
        long waiting = server.submit(ALICE, "", "Execution_Time=" + (server.now() + 100));
        assertThat(comment(held)).contains("Hold_Types = u", "route_held_jobs");
        assertThat(comment(due)).contains("route_waiting_jobs");
        server.control(ALICE, new JobControl.Release(Holds.USER), released);
        server.advance(10);
        server.run(new QueueDueJobs());
        assertThat(Stream.of(held, released, due, waiting).map(this::queue))
                .containsExactly("door", "run", "run", "door");
        server.qmgr("set queue door route_held_jobs=true route_waiting_jobs=true");
        assertThat(Stream.of(held, waiting).map(id -> queue(id) + server.state(id)))
                .containsExactly("runH", "runW");
    }

    @Test
    void aJobIsGivenUpAfterTheLifetimeUnlessItIsHeld() {
        server.qmgr("set queue run enabled=false", "set queue door route_lifetime=60");
        long job = server.submit("");
        long held = server.submit(ALICE, "", "Hold_Types=u");
        server.advance(59);
        forwarder.tick();
        assertThat(server.state(job)).isEqualTo('Q');
        server.advance(1);
        forwarder.tick();
        assertThat(comment(job)).contains("route_lifetime of door (run is not enabled)");
        assertThat(Stream.of(job, held).map(server::state)).containsExactly('F', 'H');
    }

    @Test
    void aJobThatNoDestinationWouldEverTakeIsRefusedOrGivenUp() {
        server.qmgr("set queue run enabled=false");
        long job = server.submit("ncpus=2");
        server.qmgr("set queue run resources_max.ncpus=1");
        assertThat(comment(job)).contains("rejected by all possible destinations (run: ncpus is 2");
        assertThat(refusal(() -> server.submit("ncpus=2")).code()).isEqualTo(ErrorCode.ROUTE_REJECTED);
    }

    @Test
    void aJobKeepsTheDefaultsOfItsWayAndNeverGoesRoundInACircle() {
        router("inner", "door,run");
        server.qmgr(
                "set queue run enabled=false resources_default.walltime=30 resources_default.mem=1gb",
                "set queue door route_destinations=inner,run resources_default.walltime=10");
        long job = server.submit("");
        assertThat(queue(job)).isEqualTo("inner");
        server.qmgr("set queue run enabled=true");
        assertThat(queue(job)).isEqualTo("run");
        assertThat(server.job(job).request().walltimeSeconds()).hasValue(10);
        assertThat(server.job(job).request().resources().amount("mem")).isEqualTo(1L << 30);
    }

    @Test
    void aDependentJobWaitsHereForItsParent() {
        long parent = server.submit("");
        long child = server.submit(ALICE, "", "depend=afterany:" + parent);
        assertThat(comment(child)).contains("routing queue door", "afterany:" + parent);
        server.delete(parent);
        assertThat(queue(child)).isEqualTo("run");
    }

    @Test
    void aRoutingQueueHasLimitsOfItsOwn() {
        server.qmgr("set queue door started=false max_queued=[u:alice=1]");
        server.submit("");
        assertThat(refusal(() -> server.submit("")).code()).isEqualTo(ErrorCode.JOB_LIMIT);
    }

    @Test
    void moreJobsThanOneSliceGoOnAfterARestart() {
        server.qmgr("set queue run enabled=false");
        server.run(transaction -> {
            IntStream.range(0, 2500)
                    .forEach(i -> StateMachineFixture.submission(ALICE, "", "").decide(transaction));
            return true;
        });
        server.writer.open();
        server.qmgr("set queue run enabled=true");
        assertThat(server.view().queueTotals("run").total()).isEqualTo(2500);
    }

    private void router(String name, String destinations) {
        server.qmgr("create queue " + name + " queue_type=route enabled=true started=true route_destinations="
                + destinations);
    }

    private String queue(long job) {
        return server.job(job).queue();
    }

    private String comment(long job) {
        return new JobComments(sched -> Optional.empty(), ZoneOffset.UTC).comment(server.view(), server.job(job));
    }
}
