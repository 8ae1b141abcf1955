package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.fixture.ProcessStateProbe;
import org.partita.server.os.OsProcesses;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.RealCluster;

/** Checks that killing any daemon never loses a job, runs one twice or loses an exit status. */
class DaemonCrashTest {
    private static RealCluster cluster;

    @BeforeAll
    static void start() {
        cluster = RealCluster.started("--nodes 1 --ncpus 2");
        cluster.write("gate.sh", """
                #!/bin/sh
                #PBS -o /dev/null -e /dev/null
                cd "$PBS_O_WORKDIR"
                echo $PBS_JOBID >>$PBS_JOBNAME.runs
                until [ -e $PBS_JOBNAME.go ]; do sleep 0.05; done
                echo $PBS_JOBID >>$PBS_JOBNAME.ends
                exit 7
                """);
    }

    @AfterAll
    static void stop() {
        cluster.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "sched", "mom", "agent", "postgres"})
    void jobsEndAndStartAcrossTheDeathOf(String role) {
        String[] jobs = Stream.generate(() -> cluster.sh("qsub -S /bin/sh -N " + role + " gate.sh"))
                .limit(4)
                .toArray(String[]::new);
        eventually(() -> assertThat(cluster.read(role + ".runs")).hasLineCount(2));
        cluster.kill(role);
        cluster.write(role + ".go", "");
        eventually(() -> assertThat(cluster.read(role + ".ends").lines()).hasSizeGreaterThanOrEqualTo(2));
        if (!List.of("sched", "postgres").contains(role)) {
            cluster.sh("partita up");
        }
        cluster.awaitStates("FFFF", jobs);
        assertThat(cluster.read(role + ".runs").lines()).containsExactlyInAnyOrder(jobs);
        assertThat(jobs).allMatch(job -> cluster.attribute(job, "Exit_status").equals("7"));
    }

    @Test
    void aMomThatIsStoppedOnPurposeKeepsItsJobsAndQdelSaysSo() {
        cluster.qmgr("set server node_fail_requeue=-1");
        String kept = cluster.sh("qsub -S /bin/sh -N kept gate.sh");
        String deleted = cluster.submitSleepJob("");
        eventually(() -> assertThat(cluster.attribute(deleted, "session_id")).isNotEmpty());
        eventually(() -> assertThat(cluster.read("kept.runs")).hasLineCount(1));
        OsProcesses.terminate(List.copyOf(cluster.daemons("mom").values()), RealCluster.TIMEOUT);
        assertThat(cluster.sh("pbsnodes node1")).contains("down", "its mom was stopped");
        assertThat(cluster.sh("qdel " + deleted)).startsWith("qdel: node node1 is down, so job " + deleted);
        cluster.write("kept.go", "");
        cluster.sh("partita up");
        cluster.qmgr("unset server node_fail_requeue");
        cluster.awaitStates("FF", kept, deleted);
        assertThat(cluster.read("kept.runs")).hasLineCount(1);
    }

    @Test
    void aTaskAndItsStreamOutliveAllThatCarriesThem() {
        cluster.write(
                "task.sh", "cd $PBS_O_WORKDIR; echo started; until [ -e task.go ]; do sleep 0.05; done; cat; exit 7");
        cluster.write(
                "caller.sh",
                "cd $PBS_O_WORKDIR; { until [ -e task.go ]; do sleep 0.05; done; echo input; } | pbs_tmrsh node1 sh $PWD/task.sh");
        String job = cluster.sh("qsub -S /bin/sh -o task.out -e /dev/null caller.sh");
        eventually(() -> assertThat(cluster.read("task.out")).isEqualTo("started\n"));
        Stream.of("server", "mom", "agent").forEach(cluster::kill);
        cluster.sh("partita up");
        cluster.write("task.go", "");
        cluster.awaitStates("F", job);
        assertThat(cluster.read("task.out")).matches("(started\n){1,2}input\n");
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"server", "agent", "postgres"})
    void everyAcknowledgedSubmissionSurvivesTheDeathOf(String role) {
        String name = "flood-" + role;
        CompletableFuture<ProgramResult> flood = CompletableFuture.supplyAsync(() -> cluster.attempt(
                "i=0; until [ -e %1$s.stop ]; do i=$((i+1)); qsub -h -N %1$s -A $i job.sh >>%1$s.ids; done"
                        .formatted(name)));
        eventually(() -> assertThat(cluster.read(name + ".ids").lines()).hasSizeGreaterThan(20));
        cluster.kill(role);
        cluster.write(name + ".stop", "");
        cluster.sh("partita up");
        flood.join();

        assertThat(cluster.sh("qselect -N " + name).lines())
                .containsAll(cluster.read(name + ".ids").lines().toList());
        assertThat(cluster.sh("qstat -f | grep Account_Name").lines()).doesNotHaveDuplicates();
        cluster.deleteAllJobs();
    }

    @Test
    void aSilentNodesJobIsRequeuedAndItsStaleCopyDiesWhenTheMomReturns() {
        cluster.qmgr("set server node_fail_requeue=1");
        String job = cluster.sh("qsub -S /bin/sh -N silent -l ncpus=2 gate.sh");
        eventually(() -> assertThat(cluster.read("silent.runs")).hasLineCount(1));
        long session =
                Long.parseLong(cluster.sh("until qstat -f " + job + " | grep session_id; do :; done | tr -dc 0-9"));
        cluster.kill("mom");
        cluster.awaitStates("Q", job);
        assertThat(cluster.attribute(job, "comment")).endsWith("requeued because node node1 went down");
        assertThat(cluster.sh("pbsnodes node1")).contains("state = down");

        cluster.qmgr("unset server node_fail_requeue");
        cluster.sh("partita up");
        eventually(() -> assertThat(ProcessHandle.of(session).stream()).allMatch(OsProcesses::isGone));
        cluster.write("silent.go", "");
        cluster.awaitStates("F", job);
        assertThat(cluster.read("silent.ends")).hasLineCount(1);
    }

    @Test
    void aSuspensionAndTheRecordOfImportedFilesOutlastEveryDaemon() {
        cluster.sh("cd $PBS_HOME/sched_priv && echo 'preempt_order: D' >sched_config && kill -HUP $(cat sched.lock)");
        eventually(() -> assertThat(cluster.sh("qmgr -c 'list sched default'")).contains("preempt_order = D"));
        cluster.qmgr(
                "set sched default preempt_order=S",
                "create queue express queue_type=execution,enabled=true,started=true,priority=150");
        String victim = cluster.sh("qsub -S /bin/sh -N victim -l ncpus=2 gate.sh");
        eventually(() -> assertThat(cluster.attribute(victim, "session_id")).isNotEmpty());
        long pid = Long.parseLong(cluster.attribute(victim, "session_id"));
        String express = cluster.submitSleepJob("-q express");
        eventually(() -> assertThat(ProcessStateProbe.isSuspended(pid)).isTrue());
        cluster.write("victim.go", "");

        Stream.of("server", "sched", "mom").forEach(cluster::kill);
        cluster.sh("partita up");
        assertThat(cluster.states(victim, express)).isEqualTo("SR");
        assertThat(ProcessStateProbe.isSuspended(pid)).isTrue();
        assertThat(cluster.sh("qmgr -c 'list sched default'")).contains("state = idle", "preempt_order = S\n");

        cluster.sh("qdel " + express);
        cluster.awaitStates("FF", victim, express);
        assertThat(cluster.attribute(victim, "Exit_status")).isEqualTo("7");
        assertThat(cluster.read("victim.runs")).hasLineCount(1);
    }

    @Test
    void nothingDialsThePortOfAServerThatIsDown() throws IOException {
        // Stop every daemon, because any that is alive would keep the port bound and the test could not listen on it.
        cluster.sh("partita down");
        try (ServerSocketChannel stranger = ServerSocketChannel.open()) {
            stranger.bind(new InetSocketAddress(
                            cluster.url().getHost(), cluster.url().getPort()))
                    .configureBlocking(false);
            assertThat(cluster.attempt("qstat").output()).contains("cannot connect to server");
            assertThat(stranger.accept()).isNull();
        } finally {
            cluster.sh("partita up");
        }
    }

    @Test
    void aFullStopRequeuesWhatMayRunAgainAndKeepsTheRest() {
        String again = cluster.submitSleepJob("");
        String once = cluster.submitSleepJob("-r n");
        String held = cluster.submitSleepJob("-h");
        eventually(() -> assertThat(Stream.of(again, once))
                .noneMatch(job -> cluster.attribute(job, "session_id").isEmpty()));
        cluster.sh("partita down");
        assertThat(cluster.sh("partita ps")).isEmpty();
        assertThat(cluster.attempt("qstat").output()).contains("cannot connect to server");

        cluster.sh("partita up");
        cluster.awaitStates("RFH", again, once, held);
        assertThat(cluster.attribute(again, "run_count")).isEqualTo("2");
        cluster.deleteAllJobs();
    }
}
