package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.server.os.OsAccount;
import org.partita.server.os.OsProcesses;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.NamespaceNetwork;
import org.partita.tests.fixture.RealCluster;

/**
 * Tests full disks, a frozen database and network partitions, on hosts in namespaces. docs/failover.md has the command.
 */
@EnabledIfSystemProperty(named = "outages", matches = "true")
class InfrastructureOutageTest {
    private static final String QSUB = "qsub -S /bin/sh -o localhost:/dev/null -j oe ";
    private static final String IP = "PATH=$PATH:/usr/sbin:/sbin ip ";

    private NamespaceNetwork network;
    private RealCluster hub;
    private RealCluster first;
    private RealCluster second;

    @BeforeEach
    void connect() throws IOException {
        assumeTrue(OsAccount.current().isRoot(), "only root can mount");
        network = new NamespaceNetwork("hub", "first", "second");
        hub = network.host("hub");
        first = network.host("first");
        second = network.host("second");
        hub.write("job.sh", """
                cd "$PBS_O_WORKDIR"; echo $$ >>"$PBS_JOBNAME.starts"
                until [ -e "$PBS_JOBNAME.end" ]; do sleep 0.1; done
                echo ended >"$PBS_JOBNAME.end"; exit 7
                """);
    }

    @AfterEach
    void disconnect() throws IOException {
        if (network != null) {
            network.close();
        }
    }

    @Test
    void aFullDatabaseRefusesChangesAndKeepsEveryAcknowledgedJob() {
        hub.sh("mkdir $PBS_HOME && mount -t tmpfs -o size=500m,mode=755 disk $PBS_HOME");
        hub.sh("partita up --ncpus 2");
        String running = start("running");
        hub.sh("qsub -h job.sh >acknowledged");
        fillDisk(hub);

        // Submit until one is refused, because PostgreSQL may still have free space in its existing files.
        assertThat(hub.sh("while qsub -h job.sh >>acknowledged; do :; done")).contains("database");
        end("running");
        hub.kill("postgres");
        assertThat(hub.attempt("qmgr -c 'set server comment = full'").output()).contains("database");

        hub.sh("rm $PBS_HOME/ballast");
        assertRanOnce(running, "running");
        assertThat(hub.sh("qselect -s H").lines())
                .containsAll(hub.read("acknowledged").lines().toList());
        assertServes();
    }

    @Test
    void aNodeWithAFullSpoolKeepsItsJobsEnds() {
        first.sh("mkdir $PBS_HOME && mount -t tmpfs -o size=500m,mode=755 disk $PBS_HOME");
        first.sh(hub.sh("partita init | tail -n 1") + " --ncpus 2");
        String running = start("running");
        fillDisk(first);

        end("running");
        String unstarted = hub.sh(QSUB + "-N unstarted job.sh");
        hub.awaitStates("H", unstarted);
        first.kill("mom");
        first.attempt("partita up");

        first.sh("rm $PBS_HOME/ballast && partita up");
        assertRanOnce(running, "running");
        hub.sh("touch unstarted.end && qrls -h s " + unstarted);
        assertRanOnce(unstarted, "unstarted");
    }

    @Test
    void whileTheDatabaseIsFrozenChangesAreRefusedAndJobsGoOn() {
        hub.sh("partita up --ncpus 2");
        String running = start("running");
        ProcessHandle postmaster = hub.daemons("postgres").values().iterator().next();
        hub.sh("kill -STOP " + postmaster.pid());
        String all = Stream.concat(Stream.of(postmaster), postmaster.children())
                .map(process -> " " + process.pid())
                .collect(Collectors.joining());
        try {
            hub.attempt("kill -STOP" + all);
            assertThat(hub.attempt("qmgr -c 'set server comment = under_way'").output())
                    .contains("database");
            assertThat(hub.attempt("timeout 5 " + QSUB + "-N refused job.sh").output())
                    .contains("database");
            assertThat(hub.states(running)).isEqualTo("R");
            end("running");
        } finally {
            hub.attempt("kill -CONT" + all);
        }
        assertRanOnce(running, "running");
        assertThat(hub.sh("qselect -x")).isEqualTo(running);
        assertServes();
    }

    @Test
    void aCutOffNodesJobRunsElsewhereAndItsStaleCopyDiesWhenTheCableIsBack() {
        String join = hub.sh("partita init | tail -n 1");
        first.sh(join + " --ncpus 1");
        second.sh(join + " --ncpus 1");
        hub.qmgr("set server node_fail_requeue = 1");
        String job = start("moved");

        first.sh(IP + "link set eth0 down");
        eventually(() -> assertThat(hub.read("moved.starts")).hasLineCount(2));
        List<ProcessHandle> copies = hub.read("moved.starts")
                .lines()
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
        first.sh(IP + "link set eth0 up");
        eventually(() -> assertThat(copies).map(OsProcesses::isGone).containsExactly(true, false));
        end("moved");
        hub.awaitStates("F", job);
        assertThat(hub.attribute(job, "Exit_status")).isEqualTo("7");
    }

    /** The hub host runs the database and the node, and routes traffic between the two servers. */
    @Test
    void aStandbyTakesOverFromAServerThatIsCutOff() {
        String route = IP + "route replace default via " + NamespaceNetwork.HUB_ADDRESS;
        hub.sh("echo 1 >/proc/sys/net/ipv4/ip_forward");
        List.of(first, second).forEach(server -> server.sh(route));
        String postgres = "setpriv --reuid nobody --regid $(id -g nobody) --clear-groups /var/tmp/postgres/bin/";
        hub.sh(
                "cp -R '" + CheckoutPaths.INSTALLATION
                        + "/libexec/postgres' /var/tmp && chmod -R a+rX /var/tmp/postgres && "
                        + postgres
                        + "initdb -D /var/tmp/data -U partita -E UTF8 && echo 'host all all 10.77.0.0/16 trust' >>/var/tmp/data/pg_hba.conf");
        hub.sh(postgres + "pg_ctl -D /var/tmp/data -l /var/tmp/log -o '-h " + NamespaceNetwork.HUB_ADDRESS
                + " -k /var/tmp' start");
        try {
            String standby = "https://10.77.1.2:15001";
            String database = " --db postgresql://partita@" + NamespaceNetwork.HUB_ADDRESS + "/postgres";
            String join =
                    first.sh("partita init --address 10.77.1.1 --failover " + standby + database + " | tail -n 1");
            first.qmgr("set server managers = root@hub");
            second.sh(join + " --standby " + standby + database);
            hub.sh(join + " --ncpus 2");
            String running = start("running");

            first.sh(IP + "link set eth0 down");
            long cut = System.nanoTime();
            eventually(() -> assertThat(health(second)).contains("\"writable\":true"));
            System.out.printf("The standby was active %.1f s after the cut%n", (System.nanoTime() - cut) / 1e9);
            String next = start("next");
            assertThat(first.sh("curl -sS --unix-socket $PBS_HOME/server.sock http://localhost/api/v1/jobs"))
                    .as("no stale read")
                    .contains("\"status\":503");

            first.sh(IP + "link set eth0 up && " + route);
            eventually(() -> assertThat(health(first)).contains("\"standby\":true"));
            List.of("running", "next").forEach(this::end);
            hub.awaitStates("FF", running, next);
            assertThat(hub.sh("cat running.starts next.starts")).hasLineCount(2);
            assertThat(Stream.of(running, next).map(job -> hub.attribute(job, "Exit_status")))
                    .containsOnly("7");
        } finally {
            hub.sh(postgres + "pg_ctl -D /var/tmp/data -m immediate stop");
        }
    }

    @Test
    void aHomeInAnImagesLowerLayerIsUpgraded() {
        hub.sh("partita up && partita down && cp -a '" + CheckoutPaths.INSTALLATION
                + "' newer && echo newer >newer/build-id");
        hub.sh(
                "mkdir /var/tmp/upper /var/tmp/work && mount -t overlay -o redirect_dir=off,lowerdir=$PBS_HOME,upperdir=/var/tmp/upper,workdir=/var/tmp/work image $PBS_HOME");
        assertThat(hub.sh("newer/bin/partita up >/dev/null && cat $PBS_HOME/installation/build-id"))
                .isEqualTo("newer");
        assertServes();
    }

    private String start(String name) {
        String job = hub.sh(QSUB + "-N " + name + " job.sh");
        eventually(() -> assertThat(hub.read(name + ".starts")).endsWith("\n"));
        return job;
    }

    private void end(String name) {
        hub.sh("touch " + name + ".end");
        eventually(() -> assertThat(hub.read(name + ".end")).isNotEmpty());
    }

    private static void fillDisk(RealCluster host) {
        assertThat(host.attempt("cat /dev/zero >$PBS_HOME/ballast").output()).contains("No space left");
    }

    private static String health(RealCluster server) {
        return server.sh("curl -sS --unix-socket $PBS_HOME/server.sock http://localhost/api/v1/health");
    }

    private void assertRanOnce(String job, String name) {
        hub.awaitStates("F", job);
        assertThat(hub.attribute(job, "Exit_status")).isEqualTo("7");
        assertThat(hub.read(name + ".starts")).hasLineCount(1);
        eventually(() -> assertThat(
                        hub.attempt("cat $PBS_HOME/server_priv/accounting/*").output())
                .containsOnlyOnce(";E;" + job));
    }

    private void assertServes() {
        hub.sh(QSUB + "-W block=true -- /bin/true");
    }
}
