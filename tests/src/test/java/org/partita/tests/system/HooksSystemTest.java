package org.partita.tests.system;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.tests.fixture.RealCluster.eventually;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.Api;
import org.partita.server.os.OsAccount;
import org.partita.server.os.OsProcesses;
import org.partita.server.os.ProgramResult;
import org.partita.server.os.SafeFiles;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

@ExtendWith(SharedFixtures.class)
class HooksSystemTest {
    private static final String WAIT = "until [ -e go ]; do sleep 0.05; done";

    private final RealCluster cluster;

    HooksSystemTest(RealCluster cluster) {
        this.cluster = cluster;
    }

    @AfterEach
    void tidy() {
        cluster.sh("touch go; rm -f $PBS_HOME/mom_priv/*logue; qmgr -c 'delete hook @default'");
        cluster.deleteAllJobs();
        cluster.sh("rm -f go trace event");
    }

    @Test
    void theManualsHooksRuleOnSubmissionsAndChanges() {
        example("walltime.sh");
        example("longer.sh");
        for (String options : List.of("-l WallTime=72:00:00", "--dry-run -l walltime=259200")) {
            assertThat(cluster.attempt("qsub " + options + " job.sh"))
                    .isEqualTo(new ProgramResult(219, "qsub: ask for at most 48 hours (hook walltime)\n"));
        }
        String job = cluster.submitSleepJob("-h");
        assertThat(cluster.attribute(job, "Resource_List.walltime")).isEqualTo("01:00:00");

        assertThat(cluster.attempt("qalter -l walltime=2:00:00 " + job + " 999999")
                        .output())
                .containsSubsequence("a walltime may only shrink", "Unknown Job Id");
        cluster.sh("qalter -l walltime=10:00 " + job);
        assertThat(cluster.attribute(job, "Resource_List.walltime")).isEqualTo("00:10:00");
    }

    @Test
    void eachHookSeesTheChangesOfThoseBeforeIt() {
        hook(
                "b",
                "event=queuejob,order=1",
                "echo '{\"job\":{\"attributes\":{\"PROJECT\":\"p\"},\"resources\":{\"soft_walltime\":null}}}'");
        hook("a", "event=\"queuejob,resvsub\",order=2", "cat >event; echo '{\"reject\":\"seen\"}'");
        assertThat(cluster.attempt("qsub -q workq@ -v A=1 -l select=2:ncpus=4:mem=1kb,soft_walltime=5 job.sh")
                        .output())
                .contains("seen");
        assertThat(
                        savedEvent(
                                "[.version, .event, .hook, .requestor.role, .dry_run], (.job | .attributes.project, .attributes.queue, .resources, .amounts, .variables.A)"))
                .isEqualTo(
                        "[1,'queuejob','a','manager',false] 'p' 'workq' {'select':'2:ncpus=4:mem=1kb'} {'mem':2048,'ncpus':8,'nodect':2} '1'");

        assertThat(cluster.attempt("pbs_rsub -R 2300 -D 600 -N r -l ncpus=2").output())
                .contains("seen");
        assertThat(savedEvent(".event, (.reservation | .duration, .attributes, .amounts)"))
                .isEqualTo("'resvsub' 600 {'Reserve_Name':'r'} {'ncpus':2}");
    }

    @Test
    void aHookMayAddAResourceThatUsersCannotAskFor() {
        cluster.qmgr("create resource tariff type=long,flag=r");
        hook("price", "event=queuejob", "echo '{\"job\":{\"resources\":{\"tariff\":7}}}'");
        hook("stop", "event=queuejob,order=9", "cat >event; echo secret >&2; exit 3");
        RestTestClient user = RestTestClient.vouchingFor(cluster, "someone");
        assertThat(user.send("POST", "jobs", "{'script':'true','resources':{'tariff':'0'}}")
                        .text())
                .contains("Resource_List.tariff");
        assertThat(user.send("POST", "jobs", "{'script':'true'}").text())
                .contains("a hook failed")
                .doesNotContain("secret");
        assertThat(savedEvent(".job.amounts.tariff")).isEqualTo("7");
        assertThat(cluster.attempt("qsub job.sh").output()).contains("stop ended with status 3: secret");
        for (String path : List.of("hooks", "hooks/price", "hooks/price/program")) {
            assertThat(user.get(path).status()).isEqualTo(403);
        }
        assertThat(RestTestClient.of(cluster).get("schedulers/default/snapshot").text())
                .contains("tariff")
                .doesNotContain("price");

        // Only a cluster that root runs accepts the jobs of other users.
        cluster.qmgr("delete hook stop");
        RestTestClient.Response response = user.send("POST", "jobs/dry-run", "{'script':'true'}");
        assertThat(response.status() == 200)
                .as(response.text())
                .isEqualTo(OsAccount.current().isRoot());
        cluster.qmgr("delete resource tariff");
    }

    @Test
    void theServerServesWhileAHookHangsAndStoresARepeatOnce() {
        RestTestClient keyed = RestTestClient.of(cluster).withHeader(Api.IDEMPOTENCY_HEADER, "hooks");
        String body = "{'script':'true','attributes':{'Hold_Types':'u'}}";
        String job = keyed.submit(body);
        hook("slow", "event=queuejob", "echo in >trace; " + WAIT + "; echo '{\"reject\":\"no\"}'");
        CompletableFuture<String> repeat = CompletableFuture.supplyAsync(() -> keyed.submit(body));
        awaitTrace("in");
        cluster.qmgr("set hook slow alarm=1");
        assertThat(cluster.attempt("qsub job.sh").output()).contains("slow took more than 1 s");
        cluster.sh("touch go");
        assertThat(repeat.join()).isEqualTo(job);
    }

    @Test
    void printedHooksReplayAndPythonOnesAreRefused() {
        hook("h", "event=\"queuejob,resvsub\",alarm=5,enabled=false", "# it's; \"odd\" é");
        String listed = cluster.sh("qmgr -c 'list hook'");
        cluster.sh("qmgr -c 'print hook' >dump && qmgr -c 'delete hook h' && sed 's/$/\r/' dump | qmgr");
        assertThat(cluster.sh("qmgr -c 'list hook'")).isEqualTo(listed).contains("event = queuejob,resvsub");
        cluster.sh("qmgr -c 'export hook h' | cmp - h.hook");

        cluster.write("dump", "import hook h application/x-python base64 -\naW1wb3J0IHBicwo=\n\nset hook h alarm=6\n");
        assertThat(cluster.attempt("qmgr <dump").output())
                .contains("docs/hooks.md")
                .hasLineCount(2);
        assertThat(cluster.sh("qmgr -c 'list hook h alarm'")).endsWith("alarm = 6");
    }

    @Test
    void theManualsHealthCheckTakesNodesOfflineAndBringsThemBack() {
        cluster.sh(manualShellBlock("scratch.sh")
                .replace("/scratch", cluster.work + "/go")
                .replace("freq=60", "freq=1"));
        eventually(() -> assertThat(cluster.sh("pbsnodes -l").lines())
                .hasSize(2)
                .allMatch(line -> line.endsWith("/go is missing")));
        assertThat(cluster.sh("qmgr -c 'print node @default'")).doesNotContain("offline");
        cluster.sh("mkdir go");
        eventually(() -> assertThat(cluster.sh("pbsnodes -l")).isEmpty());
        cluster.sh("rmdir go");
    }

    @Test
    void hooksAndTheirFilesRunAroundAJob() {
        example("epilogue");
        file("prologue", "echo prologue $# $1 $2 >>trace");
        hook(
                "begin",
                "event=execjob_begin",
                "echo begin >>trace; echo '{\"job\":{\"variables\":{\"GIVEN\":\"job\"}}}'");
        hook("end", "event=execjob_end", "cat >event; echo end >>trace");
        String job = cluster.sh("echo 'echo $GIVEN >>$PBS_O_WORKDIR/trace; exit 3' | qsub -S /bin/sh -l host=node1");
        cluster.awaitStates("F", job);
        String user = OsAccount.current().name();
        assertThat(cluster.read("trace").lines())
                .containsExactly("begin", "prologue 3 " + job + " " + user, "job", "end");
        assertThat(savedEvent(".exit_status, .primary, .node, .job.id, (.used | keys)"))
                .isEqualTo("3 true {'name':'node1'} '" + job + "' ['cput','mem','vmem','walltime']");
        assertThat(cluster.sh("cat $PBS_HOME/mom_logs/node1/*"))
                .containsPattern(
                        "job " + job + " of " + user + " used cput=\\S+,walltime=\\S+ and ended with status 3");
    }

    @Test
    void everyMomOfAJobRunsThemAndASisterCanRejectIt() {
        hook("both", "event=\"execjob_begin,execjob_end\"", "jq -r '[.event, .primary] | join(\" \")' >>trace");
        file("prologue", "echo prologue >>trace");
        file("epilogue", "echo epilogue >>trace");
        String submit = "qsub -S /bin/sh -l select=2 -l place=scatter -- /bin/true";
        cluster.awaitStates("F", cluster.sh(submit));
        assertThat(cluster.read("trace").lines())
                .containsExactly(
                        "execjob_begin false",
                        "execjob_begin true",
                        "prologue",
                        "epilogue",
                        "execjob_end true",
                        "execjob_end false");

        hook("veto", "event=execjob_begin", "jq 'if .primary then {} else {reject: \"not here\"} end'");
        String job = cluster.sh(submit);
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "comment")).contains("aborted", "sister node", "hook veto: not here");
    }

    @Test
    void aPrologueRequeuesOrAbortsAJobAndTheEpilogueFollowsEachTry() {
        file("prologue", "echo no licence >&2; exit 1");
        file("epilogue", "echo $# $4 $5 $8 $9 ${10} >>trace");
        String job = cluster.submitSleepJob("-N n");
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "comment"))
                .contains("aborted", "the prologue ended with status 1: no licence");
        awaitTrace("10 n 0 workq null -1", "10 n 0 workq null -1");
    }

    @Test
    void aJobThatOneNodesPrologueAbortsRunsOnAnother() {
        file("prologue", "[ -e trace ] || { touch trace; exit 1; }");
        String job = cluster.sh("qsub -S /bin/sh -- /bin/true");
        cluster.awaitStates("F", job);
        assertThat(cluster.attribute(job, "Exit_status")).isEqualTo("0");
        assertThat(cluster.attribute(job, "run_count")).isEqualTo("2");
    }

    @Test
    void outputIsAppendedOnlyToThatOfARunThatStarted() {
        file("prologue", "[ -e trace ] || { touch trace; exit 2; }");
        cluster.write("event", "of another job\n");
        String job = cluster.sh("echo 'echo ran; exec sleep 600' | qsub -S /bin/sh -j oe -o event");
        eventually(() -> assertThat(cluster.read("event")).isEqualTo("ran\n"));
        cluster.sh("qrerun " + job);
        eventually(() -> assertThat(cluster.read("event")).isEqualTo("ran\nran\n"));
    }

    @Test
    void aJobLeavesTheNodeOnWhichAHookFails() {
        hook("check", "event=execjob_begin,fail_action=offline_vnodes", "[ -e trace ] || { touch trace; exit 1; }");
        String job = cluster.submitSleepJob("");
        eventually(() -> assertThat(cluster.attribute(job, "session_id")).isNotEmpty());
        assertThat(cluster.attribute(job, "run_count")).isEqualTo("2");
        eventually(() -> assertThat(cluster.sh("pbsnodes -l"))
                .hasLineCount(1)
                .contains("check: it ended with status 1")
                .doesNotContain(cluster.attribute(job, "exec_host").split("/", -1)[0]));
    }

    @Test
    void aJobOnWhichAHookFailsEverywhereCostsNoNode() {
        hook("check", "event=execjob_begin,fail_action=offline_vnodes", "exit 1");
        cluster.awaitStates("H", cluster.submitSleepJob(""));
        assertThat(cluster.sh("pbsnodes -l")).isEmpty();
    }

    @Test
    void aPeriodicHookThatFailsRaisesAnAlert() {
        hook("health", "event=exechost_periodic", "exit 3");
        eventually(() -> assertThat(cluster.attempt("partita check").output()).contains("Hooks fail"));
    }

    @Test
    void aJobDeletedDuringItsPrologueNeverStarts() {
        file("prologue", "echo in >>trace; " + WAIT);
        file("epilogue", "echo out $5 >>trace");
        String job = cluster.submitSleepJob("");
        awaitTrace("in");
        cluster.sh("qdel " + job);
        // The mom handles messages in order, so once it has this hook it has also received the order to stop the job.
        hook(
                "sync",
                "event=exechost_periodic",
                "grep -q " + cluster.attribute(job, "exec_host").split("/", -1)[0] + " && touch go");
        cluster.awaitStates("F", job);
        awaitTrace("in", "out 0");
    }

    @Test
    void aMomThatDiesUnderItsProgramsLosesNoJob() {
        file("prologue", "case $(cat first) in $1) ;; *) echo prologue >>trace; " + WAIT + ";; esac");
        hook("end", "event=execjob_end", "jq .exit_status >>trace; " + WAIT);
        String ending = cluster.sh("qsub -h -S /bin/sh -l host=node1 -- /bin/sh -c 'exit 5' | tee first");
        cluster.sh("qrls " + ending);
        awaitTrace("5");
        String starting = cluster.sh("qsub -S /bin/sh -l host=node1 -- /bin/true");
        awaitTrace("5", "prologue");

        OsProcesses.killAfter(
                Duration.ZERO, List.of(requireNonNull(cluster.daemons("mom").get("node1"))));
        eventually(() -> assertThat(ProcessHandle.allProcesses())
                .noneMatch(process ->
                        process.info().commandLine().orElse("").contains(cluster.home + "/mom_priv/prologue")));
        cluster.sh("touch go; partita up");
        cluster.awaitStates("FF", ending, starting);
        assertThat(cluster.attribute(ending, "Exit_status")).isEqualTo("5");
        assertThat(cluster.attribute(starting, "run_count")).isEqualTo("2");
        assertThat(cluster.read("trace").lines())
                .containsExactlyInAnyOrder("5", "prologue", "5", "-1", "prologue", "0");
    }

    private void example(String file) {
        cluster.sh(manualShellBlock(file));
    }

    /** Returns the shell block in the manual that writes this file. */
    private static String manualShellBlock(String file) {
        return Pattern.compile("```sh\n(.*?)```", Pattern.DOTALL)
                .matcher(SafeFiles.read(CheckoutPaths.ROOT.resolve("docs/hooks.md"))
                        .orElseThrow())
                .results()
                .map(block -> "set -e\n" + block.group(1))
                .filter(block -> block.contains(file))
                .findFirst()
                .orElseThrow();
    }

    private void hook(String name, String attributes, String body) {
        cluster.write(name + ".hook", script(body));
        cluster.qmgr("create hook " + name + " " + attributes, "import hook " + name + " " + name + ".hook");
    }

    private void file(String name, String body) {
        cluster.write(name, script(body));
        cluster.sh("install -m 700 " + name + " $PBS_HOME/mom_priv");
    }

    private String script(String body) {
        return "#!/bin/sh\ncd " + cluster.work + "\n" + body + "\n";
    }

    /** Applies a jq filter to the last event that a hook saved. Double quotes in the result become single quotes. */
    private String savedEvent(String filter) {
        return cluster.sh("jq -cS '" + filter + "' event").replace('"', '\'').replace('\n', ' ');
    }

    private void awaitTrace(String... lines) {
        eventually(() -> assertThat(cluster.read("trace").lines()).containsExactly(lines));
    }
}
