package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.partita.core.api.ReservationRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.json.Json;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.server.StateMachineFixture;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;

class HeapQuotaTest {
    private static final String FULL = "scheduler default's heap of 44 MiB has no room for more of alice's";

    private final StateMachineFixture server = new StateMachineFixture();

    HeapQuotaTest() {
        server.addNodes("n1");
        giveTheScheduler(44);
    }

    private void giveTheScheduler(long mebibytes) {
        server.run(transaction -> {
            transaction.put(
                    transaction.state().defaultSched().withHeap(mebibytes << 20), ChangeAction.CAME_UP, Actor.SERVER);
            return true;
        });
    }

    /** Returns how many jobs were accepted. */
    private int flood(AuthenticatedCaller user, IntFunction<String> resources) {
        return (int) IntStream.range(0, 100_000)
                .takeWhile(i -> server.writer
                        .execute(StateMachineFixture.submission(user, resources.apply(i), ""))
                        .succeeded())
                .count();
    }

    private String many(String format, int count, String separator) {
        return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining(separator));
    }

    @Test
    void aFloodIsRefusedWithItsCauseUntilJobsEndOrTheHeapGrows() {
        assertThat(flood(ALICE, i -> "")).isBetween(2000, 4000);
        assertThat(refusal(() -> server.submit(""))).hasMessageContainingAll(FULL, "PARTITA_SCHED_JAVA_OPTIONS");
        server.writer.open();
        assertThat(refusal(() -> server.submit(""))).hasMessageContaining(FULL);

        assertThat(server.control(ALICE, new JobControl.Hold(Holds.USER), 3)).isEmpty();
        assertThat(server.propose(0, "n1")).isEmpty();
        List.of(0L, 1L, 2L, 3L).forEach(server::delete);
        assertThat(flood(ALICE, i -> "")).isPositive();
        giveTheScheduler(48);
        assertThat(flood(ALICE, i -> "")).isGreaterThan(2000);
    }

    @Test
    void jobsThatAreAllUnlikeCountForMore() {
        assertThat(flood(ALICE, i -> "walltime=" + (i + 1))).isBetween(400, 800);
    }

    @Test
    void manyFloodsLeaveRoomForOneMoreUser() {
        IntStream.range(0, 20).forEach(user -> flood(StateMachineFixture.user("u" + user), i -> ""));
        assertThat(server.propose(server.submit(BOB, "", ""), "n1")).isEmpty();
    }

    @Test
    void nothingElseThatAUserAddsGetsPastIt() {
        server.createQueue("other");
        long array = server.submit(ALICE, "", "array_indices_submitted=1-10000");
        long job = server.submit("");
        flood(ALICE, i -> "");
        for (String attributes : List.of("parent=" + job, "array_indices_submitted=1-2", "depend=beforeok:" + job)) {
            assertThat(refusal(() -> server.submit(ALICE, "", attributes))).hasMessageContaining(FULL);
        }
        for (JobControl.Operation growth : List.of(
                new AlterJob(null, Map.of("walltime", "5")),
                new AlterJob(Map.of("depend", "afterok" + many(":1%d", 10, "")), null),
                new MoveJob("other"))) {
            assertThat(server.control(ALICE, growth, job)).containsExactly(ErrorCode.TOO_LARGE);
        }
        assertThat(refusal(() -> server.run(
                        new DeleteUnstartedSubjobs(ALICE, array, ArrayIndices.parse(many("1%d0", 99, ","))))))
                .hasMessageContaining(FULL);
        ReservationRequest reservation =
                Json.read(Json.text(Map.of("start", server.now(), "duration", 60)), ReservationRequest.class);
        assertThat(refusal(() -> server.run(new RequestReservation(ALICE, reservation, null))))
                .hasMessageContaining(FULL);
    }

    @Test
    void subjobsAndChunksStartOnlyWhileThereIsRoom() {
        long wide = server.submit("select=10000:ncpus=0");
        assertThat(server.propose(wide, many("n1", 10_000, " ").split(" ", -1)))
                .contains(ReasonCode.HEAP_FULL.reason());
        long array = server.submit(ALICE, "ncpus=0", "array_indices_submitted=0-9999");
        flood(ALICE, i -> "");
        assertThat(IntStream.range(0, 10_000)
                        .mapToObj(index -> server.propose(JobIds.subjob(array, index), "n1"))
                        .flatMap(Optional::stream)
                        .findFirst())
                .contains(ReasonCode.HEAP_FULL.reason());
        assertThat(server.propose(server.submit(BOB, "", ""), "n1")).isEmpty();
    }

    @Test
    void theSumIsTheSameAfterALoadAndNothingOnceAllHasEnded() {
        flood(ALICE, i -> i % 2 == 0 ? "mem=1gb,walltime=" + (1 + i % 300) : "walltime=" + (1 + i % 300) + ",mem=1gb");
        server.propose(0, "n1");
        MutableClusterState loaded = new MutableClusterState();
        server.view().jobs().forEach(job -> loaded.apply(new Change.PutJob(Json.read(Json.bytes(job), Job.class))));
        assertThat(loaded.footprints().totalBytes())
                .isEqualTo(server.view().footprints().totalBytes());
        server.view().jobs().forEach(job -> loaded.apply(new Change.RemoveJob(job.id())));
        assertThat(loaded.footprints().totalBytes()).isZero();
    }

    @Test
    void aHundredthOfTwoGibibytesTakesWellOverAHundredthOfAMillionJobs() {
        giveTheScheduler(40 + (2048 - 40) / 100);
        assertThat(flood(ALICE, i -> "select=1:ncpus=1:mem=1gb,walltime=3600")).isGreaterThan(1_400_000 / 100);
    }
}
