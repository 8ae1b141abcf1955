package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class MailAndStagingTest {
    @Test
    void aStagedJobMailsItsStartAndEnd(RealCluster cluster) {
        cluster.write("staged.in", "input\n");
        String job = cluster.sh("qsub -S /bin/sh -m be -M staged@example.org -R oe -W block=true"
                + " -W stagein=$PWD/a@localhost:$PWD/staged.in,$PWD/b@localhost:$PWD/staged.in"
                + " -W stageout=$PWD/b@localhost:$PWD/staged.out -- /bin/cat $PWD/a");
        assertThat(cluster.read("staged.out")).isEqualTo("input\n");
        assertThat(cluster.attribute(job, "Stageout_status")).isEqualTo("1");
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("0");
        RealCluster.eventually(() -> assertThat(cluster.read("mail"))
                .containsSubsequence(
                        "-f adm staged@example.org", "Subject: PBS JOB " + job, "Begun execution", "Exit_status=0"));
    }

    @Test
    void anArrayReplacesAnOldLogAndLosesNoLineOfItsOwn(RealCluster cluster) {
        cluster.write("one.log", "old\n");
        for (int round = 0; round < 2; round++) {
            cluster.sh("qsub -S /bin/sh -W block=true -J 1-20 -j oe -o one.log -- /usr/bin/printenv PBS_ARRAY_INDEX");
            assertThat(cluster.read("one.log").lines()).hasSize(20).doesNotHaveDuplicates();
        }
    }

    @Test
    void aReservationMailsItsVerdictAndItsEnd(RealCluster cluster) {
        String id = cluster.sh("pbs_rsub -m ce -M reserved@example.org -R 204001011000 -D 60 -I 30")
                .split(" ", -1)[0];
        cluster.sh("pbs_rdel " + id);
        RealCluster.eventually(() -> assertThat(cluster.read("mail"))
                .containsSubsequence(
                        "To: reserved@example.org", id, "Reservation confirmed", id, "Reservation deleted"));
    }
}
