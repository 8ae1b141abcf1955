package org.partita.commands.control;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.api.JobActionRequest;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;

class JobControlCommandsTest {
    private final FakeApiServer server = new FakeApiServer();
    private final FakeInvocation alice = new FakeInvocation();

    private void answer(String route, ProblemDetails... errors) {
        server.answer("POST /api/v1/jobs/" + route, Json.text(Map.of("errors", errors)));
    }

    @Test
    void goesOnPastBadIdsAndExitsWithTheLastRefusal() {
        answer(
                "delete",
                ProblemDetails.of(ErrorCode.UNKNOWN_JOB.refusal(), "9.pbshost"),
                ProblemDetails.of(ErrorCode.JOB_FINISHED.refusal(), "0.pbshost"));
        assertThat(alice.run(
                        new Qdel(),
                        server,
                        "abc",
                        "3.other",
                        "-Wforce",
                        "9",
                        "0.pbshost.example",
                        "4.pbshost@other",
                        "-x"))
                .isEqualTo(new CommandResult(35, "", """
                        qdel: illegally formed job identifier: abc
                        qdel: Unknown Job Id 3.other
                        qdel: Unknown Job Id 4.pbshost@other
                        qdel: Unknown Job Id 9.pbshost
                        qdel: Job has finished 0.pbshost
                        """));
        assertThat(server.lastRequest().body())
                .isEqualTo(new JobActionRequest(List.of("9", "0.pbshost.example"), true, true, false, null));
    }

    @Test
    void anIdMayEndInTheNewlineThatQsubPrinted() {
        answer("delete");
        assertThat(alice.run(new Qdel(), server, "2.pbshost\n")).isEqualTo(new CommandResult(0, "", ""));
        assertThat(server.lastRequest().body())
                .isEqualTo(new JobActionRequest(List.of("2.pbshost"), false, false, false, null));
    }

    @ParameterizedTest
    @CsvSource({"-1, 1 2 3, true", "0, 1 2 3, false", "1, 2 3, true", "3, 1 2 3, false"})
    void suppressesTheMailOfAllButTheFirstJobs(int most, String lastIds, boolean quiet) {
        answer("delete");
        assertThat(alice.run(new Qdel(), server, "-Wsuppress_email=" + most, "1", "2", "3"))
                .isEqualTo(new CommandResult(0, "", ""));
        assertThat(server.lastRequest().body())
                .isEqualTo(new JobActionRequest(List.of(lastIds.split(" ")), false, false, quiet, null));
    }

    @Test
    void holdsAndReleases() {
        answer(
                "hold",
                ProblemDetails.of(ErrorCode.JOB_FINISHED.refusal(), "0.pbshost"),
                ProblemDetails.of(ErrorCode.UNAUTHORIZED.refusal(), "3.pbshost"));
        answer("release");
        assertThat(alice.run(HoldCommand.qhold(), server, "-h", "so", "0", "3"))
                .isEqualTo(new CommandResult(
                        159, "", "qhold: Job has finished\nqhold: Unauthorized Request  3.pbshost\n"));
        assertThat(alice.run(HoldCommand.qrls(), server, "3")).isEqualTo(new CommandResult(0, "", ""));
        assertThat(server.requests)
                .map(request -> ((JobActionRequest) request.body()).holdTypes())
                .containsExactly("os", "u");
    }

    @Test
    void refusesABadCommandLine() {
        assertThat(alice.run(new Qdel(), server).status()).isEqualTo(2);
        assertThat(alice.run(new Qdel(), server, "-W", "x", "1").err()).startsWith("qdel: illegal -W value\nusage:");
        assertThat(alice.run(HoldCommand.qhold(), server, "-h", "x", "1").err())
                .startsWith("qhold: illegal -h value\nusage:");
    }
}
