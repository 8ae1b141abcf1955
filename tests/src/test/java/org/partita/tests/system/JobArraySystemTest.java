package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class JobArraySystemTest {
    private final RealCluster cluster;

    JobArraySystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void deleteJobs() {
        cluster.deleteAllJobs();
    }

    /** Returns the state letters that qstat prints, in the order in which it prints them. */
    private String stateLetters(String arguments) {
        return cluster.sh("qstat " + arguments + " | awk 'NR > 2 { printf $5 }'");
    }

    @Test
    void eachIndexRunsOnceAndTheFailedOnesCanRunAgain() {
        cluster.write(
                "index.sh",
                "#PBS -S /bin/sh -N index -j oe\necho $PBS_ARRAY_INDEX $PBS_JOBID $PBS_ARRAY_ID; [ $PBS_ARRAY_INDEX -lt 7 ]\n");
        var first = cluster.attempt("qsub -W block=true -J 20-21,3,7 index.sh");
        String array = first.output().strip();
        String number = array.substring(0, array.indexOf('['));
        assertThat(first.status()).isEqualTo(1);
        assertThat(cluster.read("index.o" + number + ".7"))
                .isEqualTo("7 " + array.replace("[]", "[7]") + " " + array + "\n");
        assertThat(stateLetters("-xt '" + array + "'")).isEqualTo("FFFFF");
        assertThat(cluster.sh("qstat -xf '" + number + "[7]'"))
                .contains("Exit_status = 1", "array_index = 7", "array_id = " + array);
        assertThat(cluster.sh("qstat -f $(qsub -h -J 'failed:" + array + "' index.sh)"))
                .contains("array_indices_submitted = 7,20-21");
    }

    @Test
    void subjobsAreListedAndDeletedSinglyInRangesOrAllAtOnce() {
        String array = cluster.submitSleepJob("-J 1-1000000%2");
        String number = array.substring(0, array.indexOf('['));
        eventually(() -> assertThat(stateLetters("'" + number + "[1-3]'")).isEqualTo("RRQ"));
        cluster.sh("qdel '" + number + "[7-1000000]' '" + number + "[4]' '" + number + "[1]'");
        eventually(() -> assertThat(stateLetters("'" + number + "[1-7]'")).isEqualTo("XRRXQQX"));
        assertThat(cluster.sh("qstat -f '" + array + "'"))
                .contains(
                        "job_state = B",
                        "array_indices_remaining = 5-6",
                        "Queued:2 Running:2 Exiting:0 Expired:999996\n");
        assertThat(cluster.attempt("qdel '" + number + "[1]'").status()).isEqualTo(55);
        assertThat(cluster.attempt("qhold '" + number + "[2]'").status()).isEqualTo(156);
        assertThat(cluster.attempt("qstat '" + number + "[0]'").output()).contains("Unknown Job Id " + number + "[0].");
        assertThat(cluster.attempt("qsig -s CONT '" + number + "[1-1000000]'").output())
                .hasLineCount(1)
                .contains("Limit exceeded");
        assertThat(stateLetters("")).isEqualTo("B");
        cluster.sh("qdel -x '" + array + "'");
        assertThat(cluster.attempt("qstat -x '" + array + "'").status()).isEqualTo(153);
    }

    @Test
    void qalterChangesTheHoldsOfSubjobsThatHaveStarted() {
        String array = cluster.submitSleepJob("-J 1-2");
        String first = "'" + array.replace("[]", "[1]") + "'";
        cluster.awaitStates("R", first);
        cluster.sh("qhold '" + array + "' && qrerun " + first);
        cluster.awaitStates("H", first);
        cluster.sh("qalter -h n '" + array + "'");
        cluster.awaitStates("R", first);
    }

    @Test
    void onlyAnArrayOfTorquesIsSelectedByTheStatesOfItsSubjobs() {
        String plain = cluster.submitSleepJob("-J 1-2%1");
        String torque = cluster.submitSleepJob("-t 1-2%1");
        cluster.awaitStates("RR", plain.replace("[]", "[1]"), torque.replace("[]", "[1]"));
        assertThat(cluster.sh("qselect -s EHRT")).isEqualTo(torque.replace("[]", "[1]"));
        assertThat(cluster.sh("qselect -s QW")).isEqualTo(torque.replace("[]", "[2]"));
        assertThat(cluster.sh("qselect -s B")).isEqualTo(plain);
        assertThat(cluster.sh("qselect -J -s B").lines()).containsExactly(plain, torque);
    }

    @Test
    void aListingPutsSubjobsAfterTheirArray() {
        String array = cluster.submitSleepJob("-J 1-3%1");
        String after = cluster.submitSleepJob("-W 'depend=afterany:" + array + ",after:" + array + "'");
        eventually(() -> assertThat(stateLetters("-t")).isEqualTo("BRQQH"));
        assertThat(cluster.sh("qselect -T -s R").strip()).isEqualTo(array.replace("[]", "[1]"));
        assertThat(cluster.sh("qstat -fw " + after))
                .contains("Hold_Types = s", "substate = 22", "depend = afterany:" + array + "@");
        cluster.sh("qdel '" + array + "'");
        cluster.awaitStates("R", after);
        assertThat(cluster.attempt("qsub -W depend=afterok:99999999 -- /bin/true")
                        .status())
                .isEqualTo(153);
    }
}
