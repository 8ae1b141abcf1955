package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.SubmitRequest;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.server.StateMachineFixture;
import org.partita.server.reservation.command.RequestReservation;

class SubmitJobTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void jobsAreNumberedInOrderAndARefusalTakesNoNumber() {
        assertThat(server.submit("")).isZero();
        assertThat(refusal(() -> server.submit("ncpu=1")))
                .hasMessage("Unknown resource Resource_List.ncpu (did you mean ncpus?)");
        assertThat(server.submit("")).isEqualTo(1);
    }

    @Test
    void theQueuesDefaultBeatsTheServersWhichBeatsTheMaximum() {
        server.qmgr("set queue workq resources_max.walltime=3:00");
        assertThat(walltime(server.submit(""))).isEqualTo(180);
        server.qmgr("set server default resources_default.walltime=2:00");
        assertThat(walltime(server.submit(""))).isEqualTo(120);
        server.qmgr("set queue workq resources_default.walltime=1:00");
        assertThat(walltime(server.submit(""))).isEqualTo(60);
        assertThat(walltime(server.submit("walltime=5"))).isEqualTo(5);
    }

    @Test
    void defaultChunkFillsEachChunk() {
        server.qmgr("set queue workq default_chunk.mem=1gb");
        Job job = server.job(server.submit("select=2:ncpus=2+1:mem=2gb"));
        assertThat(job.request().select().text()).isEqualTo("2:ncpus=2:mem=1gb+1:mem=2gb:ncpus=1");
        assertThat(job.request().resources().amount("mem")).isEqualTo(4L << 30);
    }

    @Test
    void boundsApplyToTotalsAndAreNamed() {
        server.qmgr("set server default resources_max.ncpus=4", "set queue workq resources_min.ncpus=2");
        assertThat(refusal(() -> server.submit("select=3:ncpus=2")).hint())
                .isEqualTo("ncpus is 6, and queue workq takes at most 4");
        assertThat(refusal(() -> server.submit("ncpus=1")).hint())
                .isEqualTo("ncpus is 1, and queue workq takes at least 2");
        assertThat(server.state(server.submit("select=2:ncpus=2"))).isEqualTo('Q');
    }

    @Test
    void aRoutingQueuePassesAJobToTheFirstQueueThatTakesIt() {
        server.createQueue("short", "resources_max.walltime=60", "from_route_only=true");
        server.createQueue("long", "resources_max.walltime=600");
        server.qmgr("create queue door queue_type=route route_destinations=door,short,long enabled=true started=true");
        assertThat(server.job(server.submit(ALICE, "walltime=30", "queue=door")).queue())
                .isEqualTo("short");
        assertThat(server.job(server.submit(ALICE, "walltime=90", "queue=door")).queue())
                .isEqualTo("long");
        assertThat(refusal(() -> server.submit(ALICE, "walltime=900", "queue=door"))
                        .hint())
                .contains("short: walltime", "long: walltime");
        assertThat(refusal(() -> server.submit(ALICE, "", "queue=short")).code())
                .isEqualTo(ErrorCode.QUEUE_ACCESS);
    }

    @ParameterizedTest
    @CsvSource({
        "queue=work, UNKNOWN_QUEUE",
        "Hold_Types=s, UNAUTHORIZED",
        "Priority=2000, BAD_VALUE",
        "Job_Name=a b, BAD_VALUE",
        "job_state=R, READ_ONLY_ATTRIBUTE",
        "colour=red, UNKNOWN_ATTRIBUTE"
    })
    void badAttributesAreRefused(String attribute, ErrorCode code) {
        assertThat(refusal(() -> server.submit(ALICE, "", attribute)).code()).isEqualTo(code);
    }

    @Test
    void aQueueMustBeEnabledAndThereMustBeOne() {
        server.qmgr("set queue workq enabled=false");
        assertThat(refusal(() -> server.submit("")).code()).isEqualTo(ErrorCode.QUEUE_DISABLED);
        server.qmgr("delete queue workq");
        assertThat(refusal(() -> server.submit("")).code()).isEqualTo(ErrorCode.NO_DEFAULT_QUEUE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"secret=1", "select=1:secret=1", "nodes=1:secret=1"})
    void onlyOperatorsAskForRestrictedResources(String resources) {
        server.qmgr("create resource secret type=long flag=hr");
        assertThat(refusal(() -> server.submit(resources)).code()).isEqualTo(ErrorCode.READ_ONLY_ATTRIBUTE);
        assertThat(server.state(server.submit(ROOT, resources, ""))).isEqualTo('Q');
    }

    @Test
    void aUsersOwnClusterTakesNobodyElsesJobs() {
        StateMachineFixture bobs = new StateMachineFixture("bob");
        assertThat(refusal(() -> bobs.submit("")).code()).isEqualTo(ErrorCode.BAD_USER);
        assertThat(bobs.submit(StateMachineFixture.BOB, "", "")).isZero();
    }

    @Test
    void inputsPastTheirLimitsAreRefused() {
        String script = "#".repeat(InputLimit.SCRIPT_BYTES.max() + 1);
        Map<String, String> variables = Map.of("A", "x".repeat(InputLimit.ENVIRONMENT_BYTES.max()));
        assertThat(refused(SubmitRequest.verbatim(script, null, null, null, null, null)))
                .hasMessageContaining("script size");
        assertThat(refused(SubmitRequest.verbatim("", null, null, null, null, variables)))
                .hasMessageContaining("environment size");
        assertThat(refused(SubmitRequest.verbatim("", null, List.of("ls"), null, null, null)))
                .hasMessageContaining("exactly one");
    }

    @Test
    void oneUsersLargeJobsAndReservationsAreBoundedTogether() {
        Map<String, String> large = Map.of("Shell_Path_List", "/".repeat(InputLimit.VALUE_LENGTH.max()));
        SubmitRequest job = SubmitRequest.verbatim("", null, null, large, null, null);
        String full = InputLimit.USER_LARGE_JOB_BYTES.refusal().getMessage();
        long first = server.run(new SubmitJob(ALICE, job, null));
        IntStream.range(1, 64).forEach(i -> server.run(new SubmitJob(ALICE, job, null)));
        assertThat(refused(job)).hasMessage(full);

        long small = server.submit("");
        assertThat(server.control(ALICE, new AlterJob(large, null), small)).containsExactly(ErrorCode.TOO_LARGE);
        ReservationRequest reservation = Json.read(
                Json.text(
                        Map.of("start", server.now(), "duration", 60, "resources", Map.of("select", "100000:ncpus=1"))),
                ReservationRequest.class);
        assertThat(refusal(() -> server.run(new RequestReservation(ALICE, reservation, null))))
                .hasMessage(full);
        assertThat(server.state(server.run(new SubmitJob(StateMachineFixture.BOB, job, null))))
                .isEqualTo('Q');

        server.delete(first);
        assertThat(server.control(ALICE, new AlterJob(large, null), small)).isEmpty();
        assertThat(refused(job)).hasMessage(full);
    }

    @Test
    void aJobWaitsForItsExecutionTime() {
        long job = server.submit(ALICE, "", "Execution_Time=" + (server.now() + 10));
        server.advance(9);
        server.run(new QueueDueJobs());
        assertThat(server.state(job)).isEqualTo('W');
        server.advance(1);
        server.run(new QueueDueJobs());
        assertThat(server.state(job)).isEqualTo('Q');
    }

    private Refusal refused(SubmitRequest submitRequest) {
        return refusal(() -> server.run(new SubmitJob(ALICE, submitRequest, null)));
    }

    private long walltime(long job) {
        return server.job(job).request().walltimeSeconds().orElseThrow();
    }
}
