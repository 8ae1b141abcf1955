package org.partita.commands.qselect;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.cluster.ObjectKind;

class QselectTest {
    private final FakeApiServer server = SampleResponses.withObjects(
            SampleResponses.withJobs(SampleResponses.RUNNING, SampleResponses.HELD),
            ObjectKind.RESOURCE,
            "{'name':'ratio','type':'float'}");

    private CommandResult qselect(String line) {
        return new FakeInvocation().run(new Qselect(), server, line.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -T                            | 1 2
            -J                            | ''
            -H                            | ''
            -N 007                        | 2
            -A sea -P tides               | 2
            -A sea -r y                   | ''
            -h ou                         | 2
            -h n                          | 1
            -p.gt.5                       | 2
            -p 0                          | 1
            -l ncpus.ge.1,MEM.lt.1gb      | 1
            -l mem.eq.204800kb            | 1
            -l mem.ne.200mb               | 2
            -l walltime.GT.59:00          | 1
            -l ratio.le.0.5               | 2
            -l ncpus=4                    | 1
            -tc.gt.1100                   | 2
            -tc.ge.03011200 -tc.lt.021200 | 1
            -ts.lt.203003151200.30        | 1
            -a.gt.0000                    | ''
            -u bob@desk.lab               | 2
            """)
    void eachTestNarrowsTheList(String line, String numbers) {
        CommandResult result = qselect(line);
        assertThat(result.status()).isZero();
        assertThat(result.out().replace(".pbshost\n", " ").strip()).isEqualTo(numbers);
    }

    @Test
    void theServerFiltersWhatItCanAndSendsOnlyWhatIsTested() {
        qselect("-s QH -u alice -q workq -x -N a");
        assertThat(server.lastRequest().uri())
                .endsWith(
                        "?fields=id%2CJob_Name%2Cjob_state%2Carray%2Ctorque_array&history=true&state=QHB&user=alice&queue=workq");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -s Z            | 2   | illegal -s value
            -h x            | 2   | illegal -h value
            -p.gt.high      | 2   | expected a whole number
            -l ncpus        | 2   | ncpus.gt.4
            -l arch.gt.x    | 2   | only .eq. and .ne.
            -l ncpu.gt.1    | 187 | did you mean ncpus?
            -tz.gt.1200     | 2   | one of a, c, e, g, m, q, s and t
            -tc.gt.02301200 | 2   | no such date
            -c x            | 2   | not checkpointed
            workq           | 2   | unexpected operand
            """)
    void aBadTestNamesItsCause(String line, int status, String cause) {
        CommandResult result = qselect(line);
        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).contains(cause);
    }
}
