package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.SharedFixtures;

/** Tests tasks, terminals and followed output through the real server, moms and shepherds. */
@ExtendWith(SharedFixtures.class)
class ParallelAndInteractiveJobTest {
    private static final String TWO_NODES = "-S /bin/sh -l select=2:ncpus=2:mpiprocs=2,place=scatter";

    @Test
    void tasksRunInsideTheJobOnEachNodeAndEndWithIt(RealCluster cluster) {
        cluster.write("tasks.sh", """
                cd "$PBS_O_WORKDIR"
                sister=$(tail -1 "$PBS_NODEFILE")
                pbsdsh -- sh -c 'echo $PBS_NODENUM $PBS_TASKNUM' | sort
                pbsdsh -n 0 -- bash -l -c 'command -v qwait' >found
                seq 200000 >numbers
                pbs_tmrsh -x "$sister" 'cat; exit 7' <numbers | cmp - numbers
                pbs_tmrsh -n "$sister" 'echo error >&2; exit 7'; echo $?
                pbsdsh -n 0 no-such-program 2>/dev/null; echo $?
                pbs_tmrsh -n "$sister" yes | head -1
                pbs_tmrsh -n "$sister" "echo \\$TMPDIR >$PWD/tmpdir; setsid sleep 600 & echo \\$! >$PWD/stray"
                """);
        cluster.sh("qsub -W block=true -j oe -o tasks.out " + TWO_NODES + " tasks.sh");
        assertThat(cluster.read("found")).endsWith("/qwait\n");
        assertThat(cluster.read("tasks.out").lines())
                .containsExactly("0 00000002", "0 00000003", "1 20000001", "1 20000002", "error", "7", "127", "y");
        assertThat(ProcessHandle.of(Long.parseLong(cluster.read("stray").strip())))
                .isEmpty();
        assertThat(Path.of(cluster.read("tmpdir").strip())).doesNotExist();
        RealCluster.eventually(() -> assertThat(cluster.sh("find $PBS_HOME/mom_priv/*/streams -mindepth 1"))
                .isEmpty());
    }

    @Test
    void aSisterWhoseShepherdDiesFailsTheJob(RealCluster cluster) {
        String job = cluster.sh(
                "echo 'pbsdsh -n 2 -- sh -c \"kill -9 \\$PPID; sleep 600\"; sleep 600' | qsub -r n -o /dev/null -e /dev/null "
                        + TWO_NODES);
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "comment")).contains("sister node", "its shepherd process died");
    }

    @Test
    void qpeekFollowsAJobToItsLastLine(RealCluster cluster) {
        cluster.write("peek.sh", "echo first; until [ -e $PBS_O_WORKDIR/peeked ]; do sleep 0.05; done; echo last");
        String job = cluster.sh("qsub -S /bin/sh peek.sh");
        assertThat(cluster.sh("qpeek -f %1$s | { read -r a; echo $a; qpeek %1$s; touch peeked; cat; }".formatted(job))
                        .lines())
                .containsExactly("first", "first", "last");
        // The job's output may end before the job does, and the next test expects no jobs.
        cluster.awaitStates("F", job);
    }

    @Test
    void anInteractiveJobHasATerminalThatTakesControlC(RealCluster cluster) {
        cluster.write("keys.sh", """
                echo 'tty; echo $PBS_ENVIRONMENT; sh -c "touch $PBS_O_WORKDIR/asleep; exec sleep 600"'
                until [ -e asleep ]; do sleep 0.05; done
                printf '\\003'
                until grep -q '\\^C' screen; do sleep 0.05; done
                echo 'exit 4'
                until grep -q completed screen; do sleep 0.05; done
                """);
        assertThat(cluster.attempt("sh keys.sh | script -qec 'qsub -I -S /bin/sh' /dev/null >screen")
                        .status())
                .isEqualTo(4);
        assertThat(cluster.read("screen"))
                .containsSubsequence(
                        "qsub: waiting for job ", " to start", " ready", "/dev/pts/", "PBS_INTERACTIVE", " completed");
    }
}
