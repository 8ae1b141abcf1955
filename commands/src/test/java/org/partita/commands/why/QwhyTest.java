package org.partita.commands.why;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.qsub.Qsub;
import org.partita.core.api.JobExplanation;
import org.partita.core.error.ErrorCode;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Holds;
import org.partita.core.json.Json;
import org.partita.core.value.IntegerValue;

class QwhyTest {
    private static final long NOW = Instant.parse("2030-03-15T12:00:00Z").getEpochSecond();
    private static final JobForecast.StartEstimate IN_AN_HOUR =
            new JobForecast.StartEstimate(NOW + 3600, false, List.of(), null);

    private final FakeApiServer server = new FakeApiServer();

    @Test
    void itTellsThePlaceTheObstacleTheStartAndWhatWouldHelp() {
        answer("GET /api/v1/jobs/7/why", "7.pbshost", 'Q', null, forecast(IN_AN_HOUR));
        assertThat(qwhy("7")).isEqualTo(new CommandResult(0, """
                Job:       7.pbshost is queued
                Queue:     workq, in partition lab
                Scheduler: bulk
                Place:     3 of 5 in line
                             queue priority: 10
                Blocked:   Job would conflict with reservation or top job
                           Starting it now would delay top jobs 4.pbshost, 5.pbshost
                Nodes:     2 nodes with too little mem free
                           1 node free now, but booked from before it would end
                Loan:      It cannot use other partitions' nodes. Only rerunnable jobs borrow
                Start:     in 01:00:00, at Fri Mar 15 13:00:00 2030
                           This holds if jobs use all of their walltime, and no new one goes ahead
                Sooner:    with -l walltime=00:09:00 it would start now
                """, ""));
    }

    @Test
    void aStartThatRestsOnAJobWithoutAWalltimeIsUnknown() {
        answer(
                "GET /api/v1/jobs/7/why",
                "7.pbshost",
                'Q',
                null,
                forecast(new JobForecast.StartEstimate(null, false, List.of(2L), null)));
        assertThat(qwhy("7").out())
                .contains("Start:     unknown: it depends on job 2.pbshost, which gave no walltime or is suspended\n");
    }

    @Test
    void aJobThatCanNeverRunIsNotToldThatAnIdleNodesAmountIsFree() {
        Reason lack = new Reason.Insufficient(
                Reason.Level.NODE, "ncpus", new IntegerValue(9), new IntegerValue(4), new IntegerValue(4));
        answer("GET /api/v1/jobs/7/why", "7.pbshost", 'Q', new Reason.Never(lack), forecast(IN_AN_HOUR));
        assertThat(qwhy("7").out()).containsSubsequence("It asks for 9, and could get at most 4\n", "can never run");
    }

    @Test
    void aGuestIsToldWhoseNodesItHas() {
        server.answer(
                "GET /api/v1/jobs/7/why",
                Json.text(new JobExplanation(
                        "7.pbshost", NOW, 'R', "workq", "lab", "bulk", List.of("gpu"), "", null, null, null, null)));
        assertThat(qwhy("7").out()).contains("Loan:      It runs on nodes of partition gpu\n");
    }

    @Test
    void aJobWaitsToResumeOnlyIfItsSchedulerLooksForRoom() {
        server.answer(
                "GET /api/v1/jobs/7/why",
                Json.text(new JobExplanation(
                        "7.pbshost",
                        NOW,
                        'S',
                        "workq",
                        "lab",
                        "bulk",
                        List.of(),
                        "was suspended by root",
                        null,
                        null,
                        null,
                        null)));
        answer("GET /api/v1/jobs/8/why", "8.pbshost", 'S', null, forecast(IN_AN_HOUR));
        assertThat(qwhy("7").out()).contains("is suspended\n", "was suspended by root");
        assertThat(qwhy("8").out()).contains("waits to resume");
    }

    @Test
    void aJobThatCouldNotStartIsToldTheCause() {
        Reason held = new Reason.OnHold(Holds.SYSTEM);
        String comment = held.comment() + "; held because it could not start on n2: cannot enter /home/alice";
        server.answer(
                "GET /api/v1/jobs/7/why",
                Json.text(new JobExplanation(
                        "7.pbshost",
                        NOW,
                        'H',
                        "workq",
                        "lab",
                        "bulk",
                        List.of(),
                        comment,
                        held,
                        null,
                        forecast(IN_AN_HOUR),
                        null)));
        assertThat(qwhy("7").out()).containsSubsequence("Comment:", "cannot enter /home/alice", "Apart from that:");
    }

    @Test
    void aHoldComesBeforeTheForecast() {
        answer("GET /api/v1/jobs/7/why", "7.pbshost", 'H', new Reason.OnHold(Holds.USER), forecast(IN_AN_HOUR));
        assertThat(qwhy("7").out()).containsSubsequence("qrls -h u 7.pbshost", "Apart from that:", "Place:");
    }

    @Test
    void anUnknownJobDoesNotStopTheOthers() {
        server.refuse("GET /api/v1/jobs/6/why", ErrorCode.UNKNOWN_JOB.refusal());
        answer("GET /api/v1/jobs/7/why", "7.pbshost", 'Q', null, forecast(IN_AN_HOUR));

        CommandResult result = qwhy("-F", "json", "6", "7");

        assertThat(result.status()).isEqualTo(153);
        assertThat(result.err()).isEqualTo("qwhy: Unknown Job Id 6\n");
        assertThat(Json.read(result.out(), JsonNode.class)
                        .at("/jobs/0/forecast/position")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void aDryRunSendsTheScriptsRequestAndSubmitsNothing() {
        answer("POST /api/v1/jobs/dry-run", null, 'Q', null, forecast(IN_AN_HOUR));

        CommandResult result =
                new FakeInvocation().withStdin("#PBS -l ncpus=3\ntrue\n").run(new Qsub(), server, "--dry-run");

        assertThat(result.out()).startsWith("Job:       not submitted").contains("3 of 5 in line");
        assertThat(server.requests)
                .singleElement()
                .extracting(request -> Json.text(requireNonNull(request.body())))
                .asString()
                .contains("\"ncpus\":\"3\"");
    }

    @Test
    void aDryRunAsADirectiveIsRefused() {
        CommandResult result =
                new FakeInvocation().withStdin("#PBS --dry-run\ntrue\n").run(new Qsub(), server);
        assertThat(result.err()).contains("--dry-run belongs on the command line");
        assertThat(server.requests).isEmpty();
    }

    private static JobForecast forecast(JobForecast.StartEstimate start) {
        return new JobForecast(
                new Reason.DelaysTopJob(4),
                3,
                5,
                false,
                List.of(new JobForecast.SortTerm("queue priority", "10")),
                List.of(
                        new JobForecast.NodeCount(JobForecast.NodeVerdict.BUSY, "mem", 2),
                        new JobForecast.NodeCount(JobForecast.NodeVerdict.BOOKED, null, 1)),
                List.of(4L, 5L),
                new JobForecast.Borrowing(ReasonCode.NOT_RERUNNABLE.reason(), 2),
                start,
                List.of(new JobForecast.Advice("-l walltime=00:09:00", NOW)));
    }

    private void answer(
            String route, @Nullable String id, char state, @Nullable Reason standstill, JobForecast forecast) {
        server.answer(
                route,
                Json.text(new JobExplanation(
                        id, NOW, state, "workq", "lab", "bulk", List.of(), "", standstill, null, forecast, null)));
    }

    private CommandResult qwhy(String... words) {
        return new FakeInvocation().run(new Qwhy(), server, words);
    }
}
