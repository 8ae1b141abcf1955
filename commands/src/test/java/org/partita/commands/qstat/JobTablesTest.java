package org.partita.commands.qstat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.commands.fixture.SampleResponses.HELD;
import static org.partita.commands.fixture.SampleResponses.NOW;
import static org.partita.commands.fixture.SampleResponses.RUNNING;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;

class JobTablesTest {
    private static String qstat(String options, String... jobs) {
        CommandResult result =
                new FakeInvocation().run(new Qstat(), SampleResponses.withJobs(jobs), options.split(" ", -1));
        assertThat(result.err()).isEmpty();
        return result.out();
    }

    @Test
    void theDefaultTable() {
        assertThat(qstat("-x", RUNNING, HELD)).isEqualTo("""
                Job id            Name             User              Time Use S Queue
                ----------------  ---------------- ----------------  -------- - -----
                1.pbshost         simulate_the_oc* alice             00:20:00 R workq          \s
                2.pbshost         007              bob                      0 H a_longish_queue\s
                """);
    }

    @Test
    void theWideTableWithPercentages() {
        assertThat(qstat("-wp", RUNNING, HELD)).isEqualTo("""
                Job id                         Name            User              % done  S Queue
                -----------------------------  --------------- ---------------  -------- - ---------------
                1.pbshost                      simulate_the_o* alice                 25  R workq         \s
                2.pbshost                      007             bob                   --  H a_longish_queue
                """);
    }

    @Test
    void theAlternateTableWithNotes() {
        assertThat(qstat("-ns", RUNNING, HELD)).isEqualTo("""

                pbshost:\s
                                                                            Req'd  Req'd   Elap
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                1.pbshost       alice    workq    simulate_*    217   2   4  200mb 01:00 R 00:15
                   n1/0*2+n2/0*2
                   Job run at Fri Mar 15 at 11:44 on (n1:ncpus=2:mem=102400kb)+(n2:ncpus=...
                2.pbshost       bob      a_longi* 007           --    1   1    --    --  H   --\s
                    --\s
                    --\s
                """);
    }

    @Test
    void theWideAlternateTableKeepsHostsOnTheLineAndWholeComments() {
        assertThat(qstat("-n1 -sw -G", RUNNING)).endsWith("""
                1.pbshost                      alice           workq           simulate_the_o*      217    2     4    1gb 01:00 R 00:15 n1/0*2+n2/0*2
                   Job run at Fri Mar 15 at 11:44 on (n1:ncpus=2:mem=102400kb)+(n2:ncpus=2:mem=102400kb)
                """);
    }

    @Test
    void idsAndNumbersWidenTheirColumns() {
        String large = RUNNING.replace("1.pbshost", "1234567.a-long-server")
                .replace("01:00:00", "120:00:00")
                .replace("'ncpus':4", "'ncpus':4096");
        assertThat(qstat("-M", large, HELD)).endsWith("""
                                                                                   Req'd   Req'd   Elap
                Job ID                Username Queue    Jobname    SessID NDS  TSK Memory  Time  S Time
                --------------------- -------- -------- ---------- ------ --- ---- ------ ------ - -----
                1234567.a-long-server alice    workq    simulate_*    217   2 4096   25mw 120:00 R 00:15
                2.pbshost             bob      a_longi* 007           --    1    1    --     --  H   --\s
                """);
    }

    @Test
    void estimatesSortRunningThenPlannedThenOtherJobs() {
        assertThat(qstat("-T", HELD, planned(3, 7200), planned(4, 60), RUNNING)).endsWith("""
                                                                                           Est
                                                                            Req'd  Req'd   Start
                Job ID          Username Queue    Jobname    SessID NDS TSK Memory Time  S Time
                --------------- -------- -------- ---------- ------ --- --- ------ ----- - -----
                1.pbshost       alice    workq    simulate_*    217   2   4  200mb 01:00 R    --
                4.pbshost       bob      workq    top           --  --  --     --    --  Q 12:01
                3.pbshost       bob      workq    top           --  --  --     --    --  Q 14:00
                2.pbshost       bob      a_longi* 007           --    1   1    --    --  H    --
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "-1,--,--",
        "0,12:00,Today 12:00",
        "2,Su 12,Sun 12:00",
        "30,Apr,Sun Apr 14 12:00",
        "365,2031,Sat Mar 15 2031 12:00",
        "3000,>5yrs,Tue Jun 01 2038 12:00"
    })
    void anEstimateIsCoarserTheFartherOffItIs(int days, String narrow, String wide) {
        String job = planned(3, days * 86_400L);
        assertThat(qstat("-T", job)).endsWith(" " + narrow + "\n");
        assertThat(qstat("-Tw", job)).endsWith(" " + wide + "\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-x", "-a", "-T", "-f"})
    void noJobsPrintNothing(String options) {
        assertThat(qstat(options)).isEmpty();
    }

    @Test
    void anOrdinaryJobIsNoArray() {
        assertThat(qstat("-J", RUNNING)).isEmpty();
        assertThat(qstat("-t", RUNNING)).contains("1.pbshost");
    }

    private static String planned(int number, long inSeconds) {
        return "{'id':'%d.pbshost','Job_Name':'top','Job_Owner':'bob@x','job_state':'Q','queue':'workq','estimated':{'start_time':%d}}"
                .formatted(number, NOW + inSeconds);
    }
}
