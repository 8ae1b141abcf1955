package org.partita.commands.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.api.JobTrace;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;

class TracejobTest {

    private final FakeInvocation user = new FakeInvocation();
    private final long now = user.clock().instant().getEpochSecond();
    private final FakeApiServer server = new FakeApiServer()
            .answer(
                    "GET /api/v1/jobs/1/events",
                    Json.text(new JobTrace(
                            "1.pbshost",
                            List.of(
                                    event(now - Duration.ofDays(3).toSeconds(), "submitted", "alice@head"),
                                    event(now, "requeued", "mom a"),
                                    event(now, "new_kind", "bob\n@head"),
                                    event(now, "requeued", "mom a")),
                            false,
                            "Not Running")))
            .refuse("GET /api/v1/jobs/9/events", ErrorCode.UNKNOWN_JOB.refusal());

    @ParameterizedTest
    @CsvSource({"1, SMSML", "-n 1 1, MSML", "-z 1, SSML", "-c 3 1, SMSML", "-ml 1, SS", "-s 1, MML"})
    void optionsChooseTheLines(String words, String sources) {
        assertThat(user.run(new Tracejob(), server, words.split(" ", -1))
                        .out()
                        .lines()
                        .skip(3)
                        .map(line -> line.substring(21, 22))
                        .collect(Collectors.joining()))
                .isEqualTo(sources);
    }

    @Test
    void anUnknownJobFailsInTheWordsOfPbs() {
        assertThat(user.run(new Tracejob(), server, "9"))
                .isEqualTo(new CommandResult(
                        1, "", "\ntracejob: Couldn't find Job Id 9.pbshost in logs of past 1 day\n\n"));
    }

    private static JobTrace.Event event(long at, String action, String actor) {
        return new JobTrace.Event(
                at, action, actor, new JobTrace.JobAfterEvent("workq", 'Q', "n", 0, null, null, null, null));
    }
}
