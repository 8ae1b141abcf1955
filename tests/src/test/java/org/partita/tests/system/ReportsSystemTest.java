package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class ReportsSystemTest {
    @Test
    void aRealJobReachesTheReportsTheLogAndTheSimulator(RealCluster cluster) {
        String job = cluster.sh(
                        "qsub -S /bin/sh -o /dev/null -e /dev/null -W block=true -A '=SUM(A1); <b> user=x' -l ncpus=2 -- /bin/sleep 1")
                .strip();

        assertThat(cluster.sh("partita report usage --by Account,month --from 2020 -F csv"))
                .startsWith("period,account,hours,share,charged_hours,")
                .containsPattern("-01,\"'=SUM\\(A1\\); <b> user=x\",0\\.00\\d+,");
        assertThat(RestTestClient.of(cluster)
                        .get("reports/jobs?from=2020")
                        .json()
                        .get("rows"))
                .anyMatch(row ->
                        row.get("job").asText().equals(job) && row.get("ncpus").intValue() == 2);
        assertThat(cluster.sh("partita report fairshare")).containsPattern("default +unknown +TREEROOT +10 +100.0%");
        cluster.sh("partita report jobs -F swf --from 2020 >site.swf && partita simulate --swf site.swf --procs 8");
        RealCluster.eventually(() -> assertThat(
                        cluster.sh("cat \"$PBS_HOME\"/server_priv/accounting/*").lines())
                .filteredOn(line -> line.contains(";" + job + ";"))
                .map(line -> line.split(";", 3)[1])
                .containsExactly("Q", "S", "E"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            usgae                                | report takes one of usage,
            usage --by colour                    | one of user, group,
            usage --by user,group                | one key and one period
            usage --from 03/04/2026              | a date such as 2026-03-31
            usage --from 2026-02-30              | the calendar has no 2026-02-30
            usage --from 2021 --to 2020-06       | from is later than to
            usage --from 1970 --per day          | periods of a report may be at most 4000
            usage --resource walltime            | do not use up walltime on nodes
            usage -F swf                         | -F swf is for the report jobs
            jobs -F swf --by user                | unknown parameter by
            fairshare --by user                  | --by is not an option of the report fairshare
            """)
    void aBadRequestIsToldWhy(String words, String why, RealCluster cluster) {
        assertThat(cluster.attempt("partita report " + words).output()).contains(why);
    }
}
