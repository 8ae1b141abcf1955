package org.partita.server.state.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.server.StateMachineFixture;

class WriterTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final Writer writer = server.writer;
    private final FakeStateStore store = server.store;

    @BeforeEach
    void pauseCommits() {
        store.pauseCommits();
    }

    @Test
    void nothingIsAnsweredOrShownBeforeItIsDurable() {
        Future<Long> job = submit("");
        assertThat(job.isComplete()).isFalse();
        assertThat(writer.view().jobs()).isEmpty();
        store.finishCommit();
        assertThat(writer.view().job(job.result())).isPresent();
    }

    @Test
    void commandsThatArriveDuringACommitShareTheNext() {
        submit("");
        List<Future<Long>> later = List.of(submit(""), submit("nonsense=1"), submit(""));
        store.finishCommit();
        assertThat(later).noneMatch(Future::isComplete);
        assertThat(store.batches().get(store.batches().size() - 1).entries()).hasSize(2);
        store.finishCommit();
        assertThat(later).map(Future::result).containsExactly(1L, null, 2L);
    }

    @Test
    void aCallerThatThrowsHoldsUpNobody() {
        submit("").onSuccess(job -> {
            throw new IllegalStateException("planted");
        });
        Future<Long> next = submit("");
        store.finishCommit();
        store.finishCommit();
        assertThat(next.result()).isEqualTo(1);
    }

    @Test
    void theNextCommitIsUnderWayWhileTheLastIsAnswered() {
        Future<Boolean> wasCommitting = submit("").map(job -> store.isCommitting());
        Future<Long> next = submit("");
        store.finishCommit();
        assertThat(wasCommitting.result()).isTrue();
        assertThat(writer.view().jobs()).hasSize(1);
        store.finishCommit();
        assertThat(next.result()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void afterACommitOfUnknownOutcomeTheDatabaseDecides(boolean landed) {
        List<Future<Long>> replies = List.of(submit(""), submit(""));
        store.failCommit(landed);
        assertThat(replies).allMatch(WriterTest::isUnavailable);
        assertThat(submit("")).matches(WriterTest::isUnavailable);

        writer.open();
        assertThat(writer.view().jobs()).hasSize(landed ? 1 : 0);
        Future<Long> next = submit("");
        store.finishCommit();
        assertThat(next.result()).isEqualTo(landed ? 1 : 0);
    }

    @Test
    void aCommandThatFailsHalfWayLeavesNoTrace() {
        Future<Long> broken = writer.execute(transaction -> {
            StateMachineFixture.submission(StateMachineFixture.ALICE, "", "").decide(transaction);
            throw new IllegalStateException("a planted fault");
        });
        assertThat(((Refusal) broken.cause()).code()).isEqualTo(ErrorCode.INTERNAL);
        assertThat(writer.isWritable()).isFalse();
        writer.open();
        assertThat(writer.view().jobs()).isEmpty();
    }

    @Test
    void theBacklogOfUncommittedWorkIsBounded() {
        submit("");
        for (int i = 0; i < Writer.MAX_UNCOMMITTED; i++) {
            writer.execute(transaction -> true);
        }
        assertThat(submit("")).matches(WriterTest::isUnavailable);
    }

    private Future<Long> submit(String resources) {
        return writer.execute(StateMachineFixture.submission(StateMachineFixture.ALICE, resources, ""));
    }

    private static boolean isUnavailable(Future<?> reply) {
        return reply.cause() instanceof Refusal refusal && refusal.code() == ErrorCode.UNAVAILABLE;
    }
}
