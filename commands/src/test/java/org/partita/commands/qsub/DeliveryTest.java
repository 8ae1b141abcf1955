package org.partita.commands.qsub;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.ZonedDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.client.Request;
import org.partita.commands.client.Response;
import org.partita.commands.client.Unreachable;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.FakeServer;
import org.partita.commands.fixture.Result;
import org.partita.commands.invocation.Signal;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;

class DeliveryTest {
    private static final String SUBMIT = "POST /api/v1/jobs";
    private static final String WAIT = "GET /api/v1/jobs/7.pbshost";
    private static final String STORED = "{\"id\": \"7.pbshost\"}";
    private static final Result PRINTED = new Result(0, "7.pbshost\n", "");

    private final FakeServer server = new FakeServer();
    private final FakeInvocation alice = new FakeInvocation().typing("true\n");

    private static Response cutOff(Request request) {
        throw Unreachable.afterSending("Connection was closed");
    }

    private Result qsub(String... words) {
        return alice.run(new Qsub(), server, words);
    }

    private Result block() {
        server.answer(SUBMIT, STORED);
        return qsub("-W", "block=true");
    }

    @Test
    void failsAtOnceWhenNothingWasSent() {
        server.down(SUBMIT);
        assertThat(qsub())
                .isEqualTo(new Result(
                        162, "", "Connection refused\nqsub: cannot connect to server pbshost (errno=15010)\n"));
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void printsARefusalOnOneLine() {
        server.refuse(SUBMIT, ErrorCode.UNKNOWN_QUEUE.because("did you\nmean workq?"));
        assertThat(qsub()).isEqualTo(new Result(170, "", "qsub: Unknown queue (did you?mean workq?)\n"));
    }

    @Test
    void settlesAnUnknownOutcomeWithTheSameKey() {
        server.on(SUBMIT, DeliveryTest::cutOff)
                .down(SUBMIT)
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
        server.on(SUBMIT, DeliveryTest::cutOff).down(SUBMIT);
        Result result = qsub();
        assertThat(result.status()).isEqualTo(162);
        assertThat(result.err()).contains("may have been stored", "cannot connect to server");
    }

    @Test
    void outlastsALongOutageInsideAJob() {
        ZonedDateTime back = alice.withVariable("PBS_JOBID", "1.pbshost").now.plus(Delivery.PATIENCE.multipliedBy(3));
        server.on(SUBMIT, request -> {
            if (alice.now.isBefore(back)) {
                throw new Unreachable("Connection refused");
            }
            return FakeServer.ok(STORED);
        });
        assertThat(qsub()).isEqualTo(PRINTED);
    }

    @Test
    void resumesWithTheScriptThatStdinNoLongerHolds() {
        server.answer(SUBMIT, STORED);
        qsub();
        alice.resuming();
        assertThat(qsub()).isEqualTo(PRINTED);
        assertThat(server.requests.get(1)).isEqualTo(server.requests.get(0));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "3, 3", "-29, 227", "137, 137"})
    void blocksThroughAnOutageAndExitsAsTheJobDid(int exitStatus, int expected) {
        server.answer(WAIT, "{\"job_state\": \"R\"}")
                .on(WAIT, DeliveryTest::cutOff)
                .refuse(WAIT, ErrorCode.UNAVAILABLE.refusal())
                .answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": " + exitStatus + "}");
        assertThat(block()).isEqualTo(new Result(expected, "7.pbshost\n", ""));
    }

    @Test
    void resumesAWaitWithoutSubmitting() {
        server.answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": 0}");
        block();
        alice.resuming();
        assertThat(block()).isEqualTo(PRINTED);
        assertThat(server.requests).extracting(Request::method).containsExactly("POST", "GET", "GET");
    }

    @Test
    void saysWhoDeletedTheJob() {
        server.answer(WAIT, "{\"job_state\": \"F\", \"Exit_status\": 271, \"deleted_by\": \"bob@login\"}");
        assertThat(block())
                .isEqualTo(new Result(3, "7.pbshost\n", "qsub: 7.pbshost Job to be deleted at request of bob@login\n"));
    }

    @Test
    void stopsWaitingOnASignal() {
        server.on(WAIT, request -> {
            alice.send(Signal.INTERRUPT);
            return FakeServer.ok("{\"job_state\": \"R\"}");
        });
        assertThat(block())
                .isEqualTo(new Result(3, "7.pbshost\n", "qsub: wait for job 7.pbshost interrupted by signal 2\n"));
    }
}
