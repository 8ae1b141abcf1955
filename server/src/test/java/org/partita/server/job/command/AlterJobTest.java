package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.error.ErrorCode;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

class AlterJobTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void addNode() {
        server.addNodes("a");
    }

    @Test
    void eachStyleOfRequestCanBecomeAnother() {
        long job = server.submit("ncpus=6,walltime=100");
        assertThat(resized(job, "ncpus=7")).isEqualTo("ncpus=7 nodect=1 place=pack select=1:ncpus=7 walltime=00:01:40");
        assertThat(resized(job, "place=excl")).contains("place=free:excl select=1:ncpus=7");
        assertThat(resized(job, "select=2:ncpus=3")).startsWith("ncpus=6 nodect=2 place=free:excl select=2:ncpus=3 ");
        assertThat(alter(ALICE, job, "", "ncpus=1")).containsExactly(ErrorCode.HOST_RESOURCE_WITH_SELECT);
        assertThat(resized(job, "nodes=3:ppn=1")).contains("ncpus=3 nodect=3", "place=scatter");
        assertThat(resized(job, "min_walltime=10")).contains("min_walltime=00:00:10");
        assertThat(resized(job, "walltime=20")).doesNotContain("min_walltime");
    }

    @Test
    void aJobKeepsItsDefaultsButNotTheTotalsOfItsOldChunks() {
        server.qmgr("set queue workq resources_default.walltime=60");
        long job = server.submit("select=1:mem=1gb");
        server.qmgr("set queue workq resources_default.walltime=120 enabled=false");
        assertThat(resized(job, "select=2")).contains("walltime=00:01:00").doesNotContain("mem");
    }

    @Test
    void attributesChangeTogetherOrNotAtAll() {
        long job = server.submit(ALICE, "", "Account_Name=a,Shell_Path_List=/bin/sh,Priority=3");
        assertThat(alter(ALICE, job, "Job_Name=new", "nosuch=1")).containsExactly(ErrorCode.UNKNOWN_RESOURCE);
        assertThat(alter(ALICE, job, "Job_Name=new,queue=workq", "")).containsExactly(ErrorCode.READ_ONLY_ATTRIBUTE);
        assertThat(alter(BOB, job, "Job_Name=new", "")).containsExactly(ErrorCode.UNAUTHORIZED);
        assertThat(server.job(job).spec().name()).isEqualTo("STDIN");
        server.control(
                ALICE,
                new AlterJob(Map.of("Job_Name", "new", "Account_Name", "", "Shell_Path_List", "/bin/bash"), null),
                job);
        assertThat(server.job(job).spec())
                .extracting(JobSpec::name, JobSpec::account, JobSpec::shell, JobSpec::priority)
                .containsExactly("new", null, "/bin/bash", 3);
    }

    @Test
    void theStateFollowsHoldsAndTheStartTime() {
        long job = server.submit("");
        alter(ALICE, job, "Execution_Time=" + (server.now() + 60), "");
        assertThat(server.state(job)).isEqualTo('W');
        assertThat(alter(ALICE, job, "Hold_Types=s", "")).containsExactly(ErrorCode.UNAUTHORIZED);
        alter(ROOT, job, "Hold_Types=us", "");
        alter(ALICE, job, "Hold_Types=n", "");
        assertThat(server.job(job).holds().text()).isEqualTo("s");
        alter(ROOT, job, "Hold_Types=n,Execution_Time=1", "");
        assertThat(server.state(job)).isEqualTo('Q');
    }

    @Test
    void boundsAndLimitsHoldButAJobMayAlwaysShrink() {
        long job = server.submit("ncpus=4");
        server.qmgr(
                "set queue workq resources_max.walltime=60 max_queued_res.ncpus=[o:PBS_ALL=2] max_queued=[p:full=0]");
        assertThat(alter(ALICE, job, "", "walltime=61")).containsExactly(ErrorCode.RESOURCE_LIMIT);
        assertThat(alter(ALICE, job, "", "ncpus=5")).containsExactly(ErrorCode.RESOURCE_SUM_LIMIT);
        assertThat(alter(ALICE, job, "project=full", "")).containsExactly(ErrorCode.JOB_LIMIT);
        assertThat(alter(ALICE, job, "", "ncpus=3")).isEmpty();
    }

    @Test
    void onlyAnOperatorGivesARunningJobMoreTime() {
        long job = server.submitAndStart("walltime=600", "", "a");
        assertThat(resized(job, "walltime=300")).endsWith("walltime=00:05:00");
        assertThat(alter(ALICE, job, "", "walltime=900")).containsExactly(ErrorCode.UNAUTHORIZED);
        assertThat(alter(ROOT, job, "", "select=1")).containsExactly(ErrorCode.JOB_RUNNING);
        assertThat(alter(ROOT, job, "project=p", "")).containsExactly(ErrorCode.JOB_RUNNING);
        assertThat(alter(ROOT, job, "Output_Path=/tmp/x", "walltime=900")).isEmpty();
        assertThat(server.job(job).request().walltimeOrDefault()).isEqualTo(900);
        assertThat(server.state(job)).isEqualTo('R');
    }

    @Test
    void onlyAnOperatorSetsACommentOrANegativeNice() {
        long job = server.submit("nice=5");
        assertThat(alter(ALICE, job, "comment=mine", "")).containsExactly(ErrorCode.READ_ONLY_ATTRIBUTE);
        assertThatThrownBy(() -> server.submit(ALICE, "", "comment=mine")).hasMessageContaining("comment");
        assertThat(alter(ALICE, job, "", "nice=-1")).containsExactly(ErrorCode.BAD_VALUE);
        assertThat(alter(ROOT, job, "comment=why,Hold_Types=o", "nice=-1")).isEmpty();
        assertThat(server.job(job).spec().options().find(JobAttributes.COMMENT)).contains("why");
        alter(ROOT, job, "Hold_Types=n", "");
        assertThat(server.job(job).spec().options().find(JobAttributes.COMMENT)).isEmpty();
    }

    private List<ErrorCode> alter(AuthenticatedCaller caller, long job, String attributes, String resources) {
        return server.control(
                caller, new AlterJob(ModelFixtures.parsePairs(attributes), ModelFixtures.parsePairs(resources)), job);
    }

    private String resized(long job, String resources) {
        assertThat(alter(ALICE, job, "", resources)).isEmpty();
        return server.job(job).request().resources().values().entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue().text())
                .collect(Collectors.joining(" "));
    }
}
