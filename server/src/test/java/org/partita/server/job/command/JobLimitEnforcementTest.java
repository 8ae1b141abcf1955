package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;

class JobLimitEnforcementTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    queue workq max_queued=[u:PBS_GENERIC=1]            | JOB_LIMIT          | would exceed queue generic's per-user limit
    queue workq max_queuable=1                          | JOB_LIMIT          | Maximum number of jobs already in queue workq
    server default max_queued=[u:alice=1]               | JOB_LIMIT          | Maximum number of jobs for user alice already in complex
    server default max_queued=[g:users=1]               | JOB_LIMIT          | Maximum number of jobs for group users already in complex
    server default max_queued=[o:PBS_ALL=1]             | JOB_LIMIT          | Maximum number of jobs already in complex
    queue workq max_queued_res.ncpus=[u:alice=3]        | RESOURCE_SUM_LIMIT | would exceed user alice's limit on resource ncpus in queue workq
    queue workq queued_jobs_threshold=[u:PBS_GENERIC=1] | JOB_LIMIT          | would exceed queue generic's per-user limit of jobs in 'Q' state
    server default queued_jobs_threshold_res.ncpus=[p:x=3] | RESOURCE_SUM_LIMIT | would exceed project x's limit on resource ncpus in complex of jobs in 'Q' state
    """)
    void aFullLimitRefusesInPbsWordsUntilAJobLeaves(String setting, ErrorCode code, String line) {
        server.qmgr("set " + setting);
        long first = server.submit(ALICE, "ncpus=2", "project=x,Hold_Types=u");
        server.writer.open();
        Refusal refusal = refusal(() -> server.submit(ALICE, "ncpus=2", "project=x"));
        assertThat(refusal.code()).isEqualTo(code);
        assertThat(refusal.getMessage()).startsWith(line);
        server.delete(first);
        assertThat(server.submit(ALICE, "ncpus=2", "project=x")).isEqualTo(first + 1);
    }

    @Test
    void aHoldersOwnLimitReplacesTheGenericOne() {
        server.qmgr("set server default max_queued=[u:PBS_GENERIC=0],[u:bob=1]");
        server.submit(BOB, "", "");
        assertThat(refusal(() -> server.submit("")).hint())
                .isEqualTo("max_queued = [u:PBS_GENERIC=0] on the server, of which user alice has 0");
    }

    @Test
    void aRunningJobCountsAsQueuedButNotTowardsTheThreshold() {
        server.addNodes("a");
        server.qmgr("set queue workq queued_jobs_threshold=[u:alice=1] max_queued=[u:alice=2]");
        server.submitAndStart("", "", "a");
        server.submitAndStart("", "", "a");
        assertThat(refusal(() -> server.submit("")).hint()).startsWith("max_queued");
    }

    @Test
    void routingPassesOverAFullQueueButNotAFullServer() {
        server.createQueue("small", "max_queued=[o:PBS_ALL=1]");
        server.qmgr(
                "create queue router queue_type=route route_destinations=small,workq enabled=true started=true",
                "set server default default_queue=router max_queued=[o:PBS_ALL=2]");
        assertThat(Stream.of(server.submit(""), server.submit(""))
                        .map(id -> server.job(id).queue()))
                .containsExactly("small", "workq");
        assertThat(refusal(() -> server.submit("")).code()).isEqualTo(ErrorCode.JOB_LIMIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"max_run=[u:PBS_GENERIC=1]", "max_run_res.ncpus=[g:users=1]", "max_user_run=1"})
    void theServersRunLimitsHoldAcrossSchedulers(String limit) {
        server.addNodes("a", "b");
        server.createQueue("qb", "partition=b");
        server.qmgr(
                "create sched sb partition=b scheduling=true", "set node b partition=b", "set server default " + limit);
        long first = server.submitAndStart("", "", "a");
        long second = server.submit(ALICE, "", "queue=qb");
        assertThat(server.proposeAs("sb", second, "b")).containsInstanceOf(Reason.OverLimit.class);
        server.endRun(first, FromMom.EndCause.EXITED, 0);
        assertThat(server.proposeAs("sb", second, "b")).isEmpty();
    }

    @Test
    void aSoftLimitStopsNothing() {
        server.addNodes("a");
        server.qmgr("set server default max_run_soft=[u:PBS_GENERIC=0]");
        assertThat(server.propose(server.submit(""), "a")).isEmpty();
    }
}
