package org.partita.commands.qsub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ApiResponse;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.invocation.CatchableSignal;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;

class IdempotentSubmitterTest {
    private static final String SUBMIT = "POST /api/v1/jobs";
    private static final String WAIT = "GET /api/v1/jobs/7.pbshost";
    private static final String STORED = "{\"id\": \"7.pbshost\"}";
    private static final CommandResult PRINTED = new CommandResult(0, "7.pbshost\n", "");

    private final FakeApiServer server = new FakeApiServer();
    private final FakeInvocation alice = new FakeInvocation().withStdin("true\n");

    private static ApiResponse cutOff(ApiRequest request) {
        throw ServerUnreachableException.afterSending("Connection was closed");
    }

    private CommandResult qsub(String... words) {
        return alice.run(new Qsub(), server, words);
    }

    private CommandResult block() {
        server.answer(SUBMIT, STORED);
        return qsub("-W", "block=true");
    }

    @Test
    void failsAtOnceWhenNothingWasSent() {
        server.unreachable(SUBMIT);
        assertThat(qsub())
                .isEqualTo(new CommandResult(
                        162, "", "Connection refused\nqsub: cannot connect to server pbshost (errno=15010)\n"));
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void printsARefusalOnOneLine() {
        server.refuse(SUBMIT, ErrorCode.UNKNOWN_QUEUE.because("did you\nmean workq?"));
        assertThat(qsub()).isEqualTo(new CommandResult(170, "", "qsub: Unknown queue (did you?mean workq?)\n"));
    }

    @Test
    void settlesAnUnknownOutcomeWithTheSameKey() {
        server.on(SUBMIT, IdempotentSubmitterTest::cutOff)
                .unreachable(SUBMIT)
                .refuse(SUBMIT, ErrorCode.UNAVAILABLE.refusal())
                .answer(SUBMIT, STORED);
        assertThat(qsub()).isEqualTo(PRINTED);
        assertThat(server.requests)
                .hasSize(4)
                .allMatch(
                        request -> request.headers().get(Api.IDEMPOTENCY_HEADER).equals(alice.id()));
    }

    @Test
    void admitsItsDoubtWhenItGivesUp() {
        server.on(SUBMIT, IdempotentSubmitterTest::cutOff).unreachable(SUBMIT);
        CommandResult result = qsub();
        assertThat(result.status()).isEqualTo(162);
        assertThat(result.err()).contains("may have been stored", "cannot connect to server");
    }

    @Test
    void outlastsALongOutageInsideAJob() {
        ZonedDateTime back = alice.withVariable("PBS_JOBID", "1.pbshost")
                .now
                .plus(IdempotentSubmitter.RETRY_TIMEOUT.multipliedBy(3));
        server.on(SUBMIT, request -> {
            if (alice.now.isBefore(back)) {
                throw new ServerUnreachableException("Connection refused");
            }
            return FakeApiServer.ok(STORED);
        });
        assertThat(qsub()).isEqualTo(PRINTED);
    }

    @Test
    void resumesWithTheScriptThatStdinNoLongerHolds() {
        server.answer(SUBMIT, STORED);
        qsub();
        alice.resumeFromCheckpoint();
        assertThat(qsub()).isEqualTo(PRINTED);
        assertThat(server.requests.get(1)).isEqualTo(server.requests.get(0));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "3, 3", "-29, 227", "137, 137"})
    void blocksThroughAnOutageAndExitsAsTheJobDid(int exitStatus, int expected) {
        server.answer(WAIT, "{\"job_state\": \"R\"}")
                .on(WAIT, IdempotentSubmitterTest::cutOff)
                .refuse(WAIT, ErrorCode.UNAVAILABLE.refusal())
                .answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": " + exitStatus + "}");
        assertThat(block()).isEqualTo(new CommandResult(expected, "7.pbshost\n", ""));
    }

    @Test
    void resumesAWaitWithoutSubmitting() {
        server.answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": 0}");
        block();
        alice.resumeFromCheckpoint();
        assertThat(block()).isEqualTo(PRINTED);
        assertThat(server.requests).extracting(ApiRequest::method).containsExactly("POST", "GET", "GET");
    }

    @Test
    void saysWhoDeletedTheJob() {
        server.answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": 271, \"deleted_by\": \"bob@login\"}");
        assertThat(block())
                .isEqualTo(new CommandResult(
                        3, "7.pbshost\n", "qsub: 7.pbshost Job to be deleted at request of bob@login\n"));
    }

    @Test
    void stopsWaitingOnASignal() {
        server.on(WAIT, request -> {
            alice.sendSignal(CatchableSignal.INTERRUPT);
            return FakeApiServer.ok("{\"job_state\": \"R\"}");
        });
        assertThat(block())
                .isEqualTo(
                        new CommandResult(3, "7.pbshost\n", "qsub: wait for job 7.pbshost interrupted by signal 2\n"));
    }
}
