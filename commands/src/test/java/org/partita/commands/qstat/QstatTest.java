package org.partita.commands.qstat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.commands.fixture.SampleResponses.HELD;
import static org.partita.commands.fixture.SampleResponses.RUNNING;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;

class QstatTest {
    private static final String JOBS = "GET /api/v1/jobs";

    private static CommandResult qstat(FakeApiServer server, String line) {
        return new FakeInvocation().run(new Qstat(), server, line.split(" ", -1));
    }

    private static String problem(ErrorCode code, String job) {
        return Json.text(ProblemDetails.of(code.refusal(), job));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -w                   | fields=id,Job_Name,Job_Owner,resources_used,job_state,queue
            -f @pbshost          |
            -f workq@pbshost.lab | queue=workq
            -fH -u alice,bob@x   | history=true&state=FMX&user=alice,bob,bob@x
            -fi                  | state=QHW
            -f 7 -f 3.pbshost -x | history=true&id=7.pbshost,3.pbshost
            -fE 7 3              | id=3.pbshost,7.pbshost
            -fr -u bob 7         | id=7.pbshost
            """)
    void itAsksOnlyForWhatItShows(String line, String query) {
        FakeApiServer server = SampleResponses.withJobs();
        assertThat(qstat(server, line).status()).isZero();
        assertThat(server.requests).hasSize(1);
        assertThat(server.lastRequest().query().stream().map(Object::toString).collect(Collectors.joining("&")))
                .isEqualTo(Objects.requireNonNullElse(query, ""));
    }

    @Test
    void manyIdsGoInSeveralRequests() {
        FakeApiServer server = SampleResponses.withJobs();
        qstat(server, IntStream.range(0, 450).mapToObj(String::valueOf).collect(Collectors.joining(" ")));
        assertThat(server.requests)
                .map(request -> request.uri().replaceFirst(".*&id=(\\d+).*", "$1"))
                .containsExactly("0", "200", "400");
    }

    @Test
    void aBadIdStopsNoOtherAndTheLastSetsTheStatus() {
        String errors =
                problem(ErrorCode.UNKNOWN_JOB, "999.pbshost") + "," + problem(ErrorCode.JOB_FINISHED, "0.pbshost");
        CommandResult result =
                qstat(new FakeApiServer().answer(JOBS, SampleResponses.jobs(List.of(HELD), errors)), "2 999 0");
        assertThat(result.out()).contains("2.pbshost");
        assertThat(result.err()).isEqualTo("""
                qstat: Unknown Job Id 999.pbshost
                qstat: 0.pbshost Job has finished, use -x or -H to obtain historical job information
                """);
        assertThat(result.status()).isEqualTo(35);
    }

    @Test
    void jsonIsValidWhenEveryOperandFails() {
        CommandResult result = qstat(
                new FakeApiServer()
                        .answer(JOBS, SampleResponses.jobs(List.of(), problem(ErrorCode.UNKNOWN_JOB, "5[].pbshost")))
                        .refuse(JOBS, ErrorCode.UNKNOWN_QUEUE.refusal()),
                "-f -F json 5[].pbshost nosuch");
        assertThat(Json.read(result.out(), JsonNode.class).get("pbs_server").asText())
                .isEqualTo("pbshost");
        assertThat(result.err())
                .isEqualTo("qstat: Unknown Job Id 5[].pbshost\nqstat: Unknown queue destination nosuch\n");
        assertThat(result.status()).isEqualTo(170);
    }

    @Test
    void aUserMayBeLimitedToAHost() {
        assertThat(qstat(SampleResponses.withJobs(RUNNING, HELD), "-u alice@elsewhere,bob@*.lab")
                        .out())
                .contains("2.pbshost")
                .doesNotContain("1.pbshost");
    }

    @Test
    void jsonForOneUserIsFilteredAndHoldsNothingElse() throws IOException {
        String out = qstat(SampleResponses.withJobs(RUNNING, HELD), "-u bob@*.lab -f -F json")
                .out();
        JsonNode whole = Json.MAPPER
                .reader()
                .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out);
        assertThat(whole.get("Jobs").fieldNames()).toIterable().containsExactly("2.pbshost");
    }

    @Test
    void anotherServerIsNotAnsweredForByThisOne() {
        assertThat(qstat(new FakeApiServer(), "@other").err())
                .isEqualTo("qstat: cannot connect to server other (this cluster's server is pbshost)\n");
    }

    @Test
    void aListThatBreaksOffIsAFailure() {
        CommandResult result = qstat(
                new FakeApiServer().answer(JOBS, SampleResponses.json("{'server':'pbshost','jobs':[" + RUNNING)), "-x");
        assertThat(result.err()).contains("cannot connect to server");
        assertThat(result.status()).isEqualTo(255);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-a -Q",
                "-Q -B",
                "-qf",
                "-fn",
                "-ir",
                "-GM",
                "-1",
                "-a1",
                "-ap",
                "-Qx",
                "-f -F xml",
                "-f -D,",
                "-u ,"
            })
    void optionsThatWouldHaveNoEffectAreRefused(String line) {
        CommandResult result = qstat(new FakeApiServer(), line);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).startsWith("qstat: ").contains("usage:");
    }
}
