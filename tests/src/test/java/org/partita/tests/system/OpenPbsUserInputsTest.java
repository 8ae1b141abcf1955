package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/**
 * Tests what OpenPBS's manual offers to users, from tables in which each row's input is a shell line.
 *
 * <p>A row that "works" must succeed, write nothing to stderr, and have the row's pattern in its stdout. A row that
 * "warns" must succeed and one that is "refused" must fail, and both must have the pattern in their stderr.
 */
@ExtendWith(SharedFixtures.class)
class OpenPbsUserInputsTest {
    private static final String TABLES = "/openpbs/users/";

    /**
     * Submits the jobs that the rows inspect but do not change. In the array, one subjob has ended, one is running and
     * one is waiting.
     */
    @BeforeAll
    static void submitJobs(RealCluster cluster) {
        String day = LocalDate.now(ZoneId.systemDefault()).plusDays(30).format(DateTimeFormatter.BASIC_ISO_DATE);
        String done = cluster.sh("qsub -N done -S /bin/sh -R oe -W block=true job.sh");
        String running = cluster.submitSleepJob("-N running");
        String held = cluster.sh(
                "qsub -h -N held -A lab -P lab -c n -p 9 -r n -l mem=2gb,software=python -a " + day + "1200 job.sh");
        cluster.write("array.sh", "[ $PBS_ARRAY_INDEX = 1 ] || sleep 600\n");
        String array = cluster.sh("qsub -N array -J 1-3%1 -S /bin/sh -o /dev/null -e /dev/null array.sh");
        cluster.awaitStates("RR", running, array.replace("[]", "[2]"));
        cluster.write(
                "prelude.sh",
                "DAY=%s DONE=%s RUNNING=%s HELD=%s ARRAY='%s' SERVER=${HELD#*.}\n. %s\n"
                        .formatted(
                                day,
                                done,
                                running,
                                held,
                                array,
                                CheckoutPaths.ROOT.resolve("tests/src/test/resources" + TABLES + "functions.sh")));
    }

    @AfterAll
    static void deleteJobs(RealCluster cluster) {
        eventually(() -> assertThat(cluster.sh("pbs_rstat -B | cut -d ' ' -f 3 | xargs -r pbs_rdel; pbs_rstat -B"))
                .isEmpty());
        cluster.deleteAllJobs();
    }

    @Test
    void aScriptSentOverRestGetsTheSameTreatment(RealCluster cluster) {
        String body = """
                {"script": "#PBS -h -c s -q gpu@elsewhere\\n", "attributes": {"queue": "workq"}}""";
        RestTestClient.Response response = RestTestClient.vouchingFor(cluster, System.getProperty("user.name"))
                .send("POST", "jobs", body);
        assertThat(response.json().path("warnings").path(0).asText()).contains("not checkpointed");
        cluster.sh("qdel -x " + response.json().path("id").asText());
    }

    @ParameterizedTest(name = "{0}")
    @CsvFileSource(
            resources = {
                TABLES + "qsub.csv",
                TABLES + "job-attributes.csv",
                TABLES + "resources.csv",
                TABLES + "job-commands.csv",
                TABLES + "status-commands.csv",
                TABLES + "reservations.csv"
            },
            delimiter = '|',
            quoteCharacter = '`')
    void theVerdictIsTrue(String input, String verdict, String pattern, RealCluster cluster) {
        ProgramResult result = cluster.attempt(". ./prelude.sh; exec 2>stderr; " + input);
        String errors = cluster.read("stderr");
        String found = !result.succeeded() ? "refused" : errors.isEmpty() ? "works" : "warns";
        assertThat(found).as("%s printed: %s%s", input, errors, result.output()).isEqualTo(verdict);
        assertThat(errors.isEmpty() ? result.output() : errors)
                .as(input)
                .containsPattern(Pattern.compile(pattern, Pattern.DOTALL));
        if (verdict.equals("warns")) {
            assertThat(errors.lines()).as(input).allMatch(line -> line.contains(": warning: "));
        }
    }
}
