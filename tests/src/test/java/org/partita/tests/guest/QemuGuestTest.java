package org.partita.tests.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.core.home.Version;
import org.partita.core.value.Size;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;

/**
 * Tests a compute host that is installed from the .deb in an emulated machine. The server, the scheduler and the users'
 * commands run outside it, at full speed.
 */
@EnabledIfSystemProperty(named = "guest", matches = "true")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class QemuGuestTest {
    private static final String DEB =
            "'" + CheckoutPaths.INSTALLATION.getParent() + "'/partita_" + Version.PARTITA + "_amd64.deb";
    private static final String NEXT_VERSION = Version.PARTITA + "+next";
    private static final String HOME = "/var/spool/partita";
    private static final String MOM = "partita-mom@guest";

    /** The jobs' owner is an ordinary user who exists on both machines. */
    private static final String OWNER_HOME = "/home/nobody";

    private static final String CPUS = "awk '/Cpus_allowed_list/ { print $2 }' /proc/self/status";
    private static final String CGROUP = "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)";
    private static final String MEMORY_HOG = "dd if=/dev/zero of=/dev/null bs=128M count=1";

    /** A script that records its cgroup and its CPUs, and then writes a line each second until it is told to go on. */
    private static final String WAITING_SCRIPT = """
            echo %s >$PBS_JOBID.cgroup
            %s >$PBS_JOBID.cpus
            echo began
            until [ -e $PBS_JOBID.go ]; do echo >>$PBS_JOBID.ticks; sleep 1; done
            echo went on
            """.formatted(CGROUP, CPUS);

    private static RealCluster head;
    private static QemuGuest guest;

    @BeforeAll
    static void installAndJoin() throws IOException {
        assertThat(System.getProperty("user.name"))
                .as("the user, who makes the guest's image and submits as nobody")
                .isEqualTo("root");
        head = new RealCluster();
        head.sh("for tool in mmdebstrap mkfs.ext4 qemu-system-x86_64 socat; do"
                + " command -v $tool >/dev/null || { echo $tool is missing; exit 1; }; done");
        // The next release is a copy of this one with another version and build id. Neither package is compressed, to
        // save the guest's time.
        head.sh("""
                set -e
                mkdir files && dpkg-deb -R %s root && dpkg-deb -Znone -b root files/this.deb
                sed -i 's/^Version: .*/Version: %s/' root/DEBIAN/control
                echo next >root/usr/lib/partita/build-id
                rm -f root/DEBIAN/md5sums
                dpkg-deb -Znone -b root files/next.deb
                mkfs.ext4 -q -d files files.img 1G
                """.formatted(DEB, NEXT_VERSION));
        head.sh("partita init --address 127.0.0.1 --port 0");
        // An emulated mom takes minutes to restart, so its jobs must not be requeued meanwhile.
        head.qmgr(
                "set server node_fail_requeue = 3600",
                "create queue express queue_type=execution,enabled=true,started=true,Priority=150");

        guest = new QemuGuest(head.work.resolve("files.img"), head.url().getPort());
        guest.awaitBoot();
        guest.sh("usermod -d " + OWNER_HOME + " -s /bin/sh nobody && install -d -o nobody " + OWNER_HOME);
        guest.sh("dpkg -i /mnt/this.deb");
        guest.sh(head.sh("partita host invite"));
        awaitMom();
    }

    @AfterEach
    void leavesNoCgroupBehind() {
        head.deleteAllJobs();
        eventually(() -> assertThat(guest.sh("find /sys/fs/cgroup -name 'partita.[0-9]*'"))
                .isEmpty());
    }

    @AfterAll
    static void keepLogsAndSwitchOff() throws IOException {
        try (RealCluster cluster = head;
                QemuGuest machine = guest) {
            if (machine != null) {
                Files.writeString(
                        QemuGuest.DIRECTORY.resolve("daemons.log"),
                        machine.attempt("find " + HOME + "/*_logs* -type f | xargs tail -n 1000; journalctl -n 300")
                                        .output()
                                + cluster.attempt("tail -n 1000 ../home/server_logs/*")
                                        .output());
            }
        }
    }

    @Test
    void theMomRunsAsAUnitAndHasAllOfCgroupV2() {
        assertThat(guest.sh("systemctl is-enabled " + MOM + " partita-agent").lines())
                .containsExactly("enabled", "enabled");
        assertThat(head.sh("pbsnodes guest"))
                .contains("containment = mem: cgroup v2, ncpus: cgroup v2, cput: cgroup v2, suspension: cgroup v2");
    }

    @Test
    void jobsAreHeldToTheirMemoryAndToCpusOfTheirOwn() {
        String first = startWaitingJob("-l select=1:ncpus=1:mem=64mb", "");
        String second =
                submit("-l select=1:ncpus=1:mem=32mb", "id -un; cat " + CGROUP + "/memory.max; taskset -c 0,1 " + CPUS);
        assertThat(awaitExitStatus(second)).isZero();
        assertThat(inCgroup(first, "memory.max")).isEqualTo(Long.toString(64L << 20));
        assertThat(read(second, "OU").lines())
                .containsExactly("nobody", Long.toString(32L << 20), otherCpuThanThatOf(first));
    }

    @Test
    void jobsEndAtTheirCpuTimeAndWalltimeWithAllTheirProcesses() {
        String busy = submit("-l cput=2", "(setsid sh -c 'while :; do :; done' &); sleep 600");
        String idle = submit("-l walltime=3", "(setsid sleep 600 &); sleep 600");
        assertThat(List.of(awaitExitStatus(busy), awaitExitStatus(idle))).containsExactly(-28, -29);
        assertThat(guest.attempt("pgrep -a -u nobody").output()).isEmpty();
    }

    @Test
    void atTheMemoryLimitTheOffenderIsKilledAndTheRestGetSigterm() {
        String job = submit("-l mem=32mb", """
                trap 'echo terminated; exit' TERM
                %s
                echo "status $?"
                sleep 600 & wait
                """.formatted(MEMORY_HOG));
        assertThat(awaitExitStatus(job)).isEqualTo(-27);
        assertThat(head.attribute(job, "comment")).endsWith("exceeded resource mem");
        assertThat(read(job, "OU")).contains("status 137", "terminated", "exceeded limit 32768kb");
    }

    @Test
    void cachedFilesAreNeitherCountedNorAReasonToKill() {
        String script = "dd if=/dev/zero of=$PBS_JOBID.big bs=1M count=128 && rm $PBS_JOBID.big";
        for (String job : List.of(submit("-l mem=64mb", script), submit("", script))) {
            assertThat(awaitExitStatus(job)).isZero();
            assertThat(Size.parse(head.attribute(job, "resources_used.mem")).bytes())
                    .isBetween(1L << 20, 32L << 20);
        }
    }

    @Test
    void whenTheHostRunsOutOfMemoryTheJobDiesAndSaysSo() {
        List<String> daemons = daemonPids();
        String job = submit("", "exec tail /dev/zero");
        assertThat(awaitExitStatus(job)).isEqualTo(137);
        assertThat(head.attribute(job, "comment")).contains("the host ran out of memory");
        assertThat(daemonPids()).isEqualTo(daemons);
    }

    @Test
    void aPreemptedJobIsFrozenBesideTheExpressJobAndThenGoesOn() {
        String victim = startWaitingJob("-l select=1:ncpus=2:mem=64mb", "");
        String express = startWaitingJob("-q express -l select=1:ncpus=2:mem=64mb", "");
        assertThat(head.states(victim, express)).isEqualTo("SR");
        eventually(() -> assertThat(inCgroup(victim, "cgroup.events")).contains("frozen 1"));
        assertThat(inCgroup(express, "cpuset.cpus.effective")).isEqualTo("0-1");

        int frozenAt = ticks(victim);
        int begun = ticks(express);
        eventually(() -> assertThat(ticks(express)).isGreaterThan(begun + 2));
        assertThat(ticks(victim)).isEqualTo(frozenAt);

        assertThat(finish(express)).isZero();
        assertThat(finish(victim)).isZero();
        assertRanOnce(victim);
    }

    @Test
    void aJobGetsLiftedLimitsAndThoseOfTheSiteButNotTheDaemonsProtection() {
        String script = "ulimit -Sl; ulimit -Hl; ulimit -Ss; ulimit -Hs; cat /proc/self/oom_score_adj";
        String plain = submit("", script);
        assertThat(awaitExitStatus(plain)).isZero();
        assertThat(read(plain, "OU").lines()).containsExactly("unlimited", "unlimited", "unlimited", "unlimited", "0");
        assertThat(daemonPids())
                .allSatisfy(pid -> assertThat(Integer.parseInt(guest.sh("cat /proc/" + pid + "/oom_score_adj")))
                        .isNegative());

        guest.sh("printf '$rlimit stack 4mb 16mb\\n$rlimit memlock 1gb\\n' >" + HOME + "/mom_priv/config");
        try {
            String limited = submit("", script);
            assertThat(awaitExitStatus(limited)).isZero();
            assertThat(read(limited, "OU").lines()).containsExactly("1048576", "1048576", "4096", "16384", "0");
        } finally {
            guest.sh("rm " + HOME + "/mom_priv/config");
        }
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void jobsLiveThroughARestartOfTheMom() {
        assertJobsSurvive("systemctl restart " + MOM);
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void jobsLiveThroughAnUpgradeOfThePackage() {
        List<String> before = daemonPids();
        assertJobsSurvive("dpkg -i /mnt/next.deb");
        assertThat(guest.sh("dpkg-query -Wf '${Version} ${Status}' partita"))
                .isEqualTo(NEXT_VERSION + " install ok installed");
        assertThat(guest.sh("cat " + HOME + "/installation/build-id")).isEqualTo("next");
        assertThat(daemonPids()).doesNotContainAnyElementsOf(before);
    }

    /**
     * Runs a command that restarts the mom. A running job must keep its CPU and its limit, a suspended one must stay
     * frozen, and the old mom's systemd scope must end with them.
     */
    private static void assertJobsSurvive(String command) {
        String suspended = startWaitingJob("-l select=1:ncpus=1:mem=32mb", "");
        head.sh("qsig -s suspend " + suspended);
        eventually(() -> assertThat(inCgroup(suspended, "cgroup.events")).contains("frozen 1"));
        int frozenAt = ticks(suspended);
        String running = startWaitingJob("-l select=1:ncpus=1:mem=32mb", MEMORY_HOG);
        String mom = pid(MOM);

        guest.sh(command);
        assertThat(pid(MOM)).isNotEqualTo(mom);
        awaitMom();
        assertThat(head.states(running, suspended)).isEqualTo("RS");
        assertThat(ticks(suspended)).isEqualTo(frozenAt);

        String later = submit("-l select=1:ncpus=1", CPUS);
        assertThat(awaitExitStatus(later)).isZero();
        assertThat(read(later, "OU")).isEqualTo(otherCpuThanThatOf(running));

        head.sh("qsig -s resume " + suspended);
        assertThat(finish(suspended)).isZero();
        assertThat(finish(running)).isEqualTo(-27);
        Stream.of(suspended, running).forEach(QemuGuestTest::assertRanOnce);
        eventually(() -> assertThat(guest.sh("systemctl list-units --all --no-legend 'partita-jobs-*'")
                        .lines())
                .hasSize(1));
    }

    private static void awaitMom() {
        within(
                QemuGuest.TIMEOUT,
                () -> assertThat(head.attempt("pbsnodes guest").output()).contains("state = free"));
    }

    private static void eventually(Runnable assertion) {
        within(RealCluster.TIMEOUT.multipliedBy(3), assertion);
    }

    /**
     * Polls only once a second, because each poll slows the guest, and never times out in the middle of a command
     * there.
     */
    private static void within(Duration limit, Runnable assertion) {
        await().atMost(limit)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(assertion::run);
    }

    private static String submit(String options, String script) {
        head.write("job.sh", script + "\n");
        return head.sh("setpriv --reuid nobody --regid nogroup --clear-groups qsub -S /bin/sh -j oe -o guest:"
                + OWNER_HOME + "/ " + options + " job.sh");
    }

    /** Starts a job that runs the commands once it is told to finish. */
    private static String startWaitingJob(String options, String commands) {
        String job = submit(options, WAITING_SCRIPT + commands);
        eventually(() -> assertThat(ticks(job)).isPositive());
        return job;
    }

    private static int finish(String job) {
        guest.sh("touch " + OWNER_HOME + "/" + job + ".go");
        return awaitExitStatus(job);
    }

    /** Waits for the job to finish, and returns its exit status. */
    private static int awaitExitStatus(String job) {
        eventually(() -> assertThat(head.sh("qstat -xfw " + job)).contains("job_state = F"));
        return Integer.parseInt(head.attribute(job, "Exit_status"));
    }

    private static void assertRanOnce(String job) {
        assertThat(head.attribute(job, "run_count")).isEqualTo("1");
        assertThat(read(job, "OU")).startsWith("began\nwent on");
    }

    private static String read(String job, String suffix) {
        return guest.sh("cat " + OWNER_HOME + "/" + job + "." + suffix);
    }

    private static int ticks(String job) {
        return Integer.parseInt(guest.sh("cat " + OWNER_HOME + "/" + job + ".ticks 2>/dev/null | wc -l"));
    }

    private static String inCgroup(String job, String file) {
        return guest.sh("cat '" + read(job, "cgroup") + "/" + file + "'");
    }

    private static String otherCpuThanThatOf(String job) {
        String cpu = read(job, "cpus");
        assertThat(cpu).isIn("0", "1");
        return cpu.equals("0") ? "1" : "0";
    }

    private static List<String> daemonPids() {
        return List.of(pid(MOM), pid("partita-agent"));
    }

    private static String pid(String unit) {
        String pid = guest.sh("systemctl show --property=MainPID --value " + unit);
        assertThat(pid).as("the process of %s", unit).isNotEqualTo("0");
        return pid;
    }
}
