package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.tests.fixture.OpenApiDocument;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;

/**
 * A second user tries every route, command and file, and the test looks in the results for traces of the first user's
 * work.
 */
@ExtendWith(SharedFixtures.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class UserPrivacyTest {
    private static final String ME = System.getProperty("user.name");
    private static final String MARK = "unseen";
    private static final String AS_STRANGER = "setpriv --reuid=nobody --regid=$(id -g nobody) --clear-groups sh -c ";

    /** These commands print nothing but their own errors, or are not for ordinary users. */
    private static final Set<String> UNTESTED_COMMANDS =
            Set.of("pbs_mom", "pbs_sched", "qterm", "qstart", "qstop", "qenable", "qdisable", "pbsdsh", "pbs_tmrsh");

    private static final String COMMANDS = """
            qstat; qstat -xtf; qstat -xf JOB; qstat -Qf; qstat -Bf; qstat -T; qstat -x --tree; qstat -ans; qselect -x
            pbsnodes -av; pbsnodes -aSj; pbsfs; pbsfs -t; pbsfs -F json; qwhy JOB; qwhy TOP; tracejob JOB; qpeek JOB
            qsub --dry-run -l select=2:ncpus=4 -- /bin/true; qsub --dry-run -l select=1:ncpus=4,walltime=1:00:00 -- /bin/true
            qsub --dry-run -W parent=JOB -- /bin/true
            pbs_rstat; pbs_rstat -f; pbs_rstat -F json RESV; pbs_ralter -N x RESV; pbs_rdel RESV; pbs_rsub -W qmove=TOP
            qmgr -c "list queue"; qmgr -c "list node"; qmgr -c "list partition"; qmgr -c "print queue R@"; qmgr -c "list budget"
            partita budget; partita report usage; partita report usage --by project; partita report jobs; partita report fairshare
            partita report machine; partita policy; partita check; partita changes; partita snapshot; partita token list --all
            qdel JOB; qhold JOB; qrls JOB; qalter -N x JOB; qmove workq TOP; qorder JOB TOP; qsig -s 0 JOB; qmsg hi JOB
            qrerun JOB; qrun TOP; qwait ENDED
            grep -rsh JOB $PBS_HOME/*_logs* $PBS_HOME/*_priv*; find $PBS_HOME/mom_priv -path "*/jobs/*" -o -path "*/undelivered/*"
            """;

    private final RealCluster cluster;
    private final RestTestClient stranger;
    private String job;
    private String top;
    private String ended;
    private String reservation;
    private String denied;
    private long revision;

    UserPrivacyTest(RealCluster cluster) {
        this.cluster = cluster;
        stranger = RestTestClient.vouchingFor(cluster, "stranger");
    }

    @BeforeAll
    void setUp() {
        revision = stranger.get("jobs?limit=1").json().get("revision").asLong();
        cluster.qmgr("create budget each project=PBS_GENERIC,amount=1000000,when_spent=demote");
        String marks = "-N %s -P %1$s -A %1$s ".formatted(MARK);
        ended = cluster.sh("qsub -S /bin/sh -o /dev/null -e /dev/null -W block=true " + marks + "-- /bin/true");
        job = cluster.submitSleepJob(marks + "-l ncpus=4,walltime=600");
        cluster.awaitStates("R", job);
        top = cluster.submitSleepJob(marks + "-l select=2:ncpus=4,walltime=600");
        denied = cluster.sh("pbs_rsub -I 20 -R $(date -d '5 hours' +%Y%m%d%H%M) -D 60 -l ncpus=99 2>/dev/null")
                .split(" ", 2)[0];
        reservation = cluster.sh("pbs_rsub -I 20 -N " + MARK + " -R $(date -d '5 hours' +%Y%m%d%H%M) -D 60")
                .split(" ", 2)[0];
        RealCluster.eventually(
                () -> assertThat(cluster.attribute(top, "estimated.start_time")).isNotEmpty());
    }

    @AfterEach
    void open() {
        cluster.qmgr("unset server query_other_jobs");
    }

    @AfterAll
    void tearDown() {
        cluster.sh("pbs_rdel " + reservation);
        cluster.deleteAllJobs();
        cluster.qmgr("delete budget each");
    }

    @Test
    void noRouteShowsAnothersWork() {
        List<String> paths = Stream.concat(
                        OpenApiDocument.of(cluster).operations().stream()
                                .filter(each -> each.method().equals("GET")
                                        && !each.name().matches("followEvents|getOpenApi"))
                                .flatMap(each -> Stream.of(
                                                job, top, ended, reservation, queue(), "default", "node1", "node2")
                                        .map(each::pathWith)),
                        Stream.of(
                                "jobs?history=true&subjobs=true",
                                "jobs?id=" + job,
                                "jobs?node=node1,node2",
                                "jobs?search=" + MARK,
                                "queues?view=settings",
                                "reports/usage?by=account",
                                "reports/jobs?by=project"))
                .distinct()
                .toList();
        Supplier<List<String>> telling = () -> paths.stream()
                .filter(path -> leaksOwnersWork(path, stranger.get(path).text()))
                .toList();
        String comparison = "schedulers/default/fairshare/compare?b=TREEROOT&a=" + ME;
        assertThat(String.join(" ", telling.get()))
                .contains("fairshare", "balances", "timeline", "reservations", "nodes", "queues", "reports/usage");
        assertThat(stranger.get(comparison).status()).isEqualTo(200);

        cluster.qmgr("set server query_other_jobs = false");

        assertThat(telling.get()).isEmpty();
        assertThat(stranger.get(comparison).text()).contains("does not exist");
        assertThat(stranger.get("reservations/" + reservation).json().has("reserve_start"))
                .isTrue();
        RestTestClient owner = RestTestClient.vouchingFor(cluster, ME);
        assertThat(List.of("schedulers/default/fairshare", "balances", "reservations", "nodes"))
                .as("an ordinary user still sees their own")
                .allMatch(path -> leaksOwnersWork(path, owner.get(path).text()));
    }

    @Test
    void noEventIsAboutAnothersWork() {
        cluster.qmgr("set server query_other_jobs = false", "create partition last", "delete partition last");

        try (Stream<JsonNode> events = stranger.events("after=" + revision)) {
            assertThat(events.takeWhile(event -> !event.get("id").asText().equals("last"))
                            .map(JsonNode::toString))
                    .isNotEmpty()
                    .noneMatch(event -> leaksOwnersWork("", event));
        }
        try (Stream<JsonNode> events = RestTestClient.vouchingFor(cluster, ME).events("after=" + revision)) {
            assertThat(events.takeWhile(event -> !event.get("id").asText().equals("last"))
                            .map(event -> event.get("id").asText()))
                    .contains(job, reservation, denied);
        }
    }

    @Test
    void noCommandOrFileShowsAnothersWork() {
        assumeThat(ME).as("only root can become another user").isEqualTo("root");
        List<String> lines = Stream.of(COMMANDS.split("; |\n"))
                .map(line -> line.replace("JOB", job)
                        .replace("TOP", top)
                        .replace("ENDED", ended)
                        .replace("RESV", reservation)
                        .replace("R@", queue()))
                .toList();
        assertThat(cluster.sh("ls $PBS_HOME/installation/bin").lines())
                .as("each command is tried")
                .allMatch(name -> UNTESTED_COMMANDS.contains(name)
                        || lines.stream().anyMatch(line -> (line + " ").startsWith(name + " ")));
        assertThat(List.of("pbsfs", "pbs_rstat", "qsub --dry-run -l select=1:ncpus=4,walltime=1:00:00 -- /bin/true"))
                .allMatch(line -> leaksOwnersWork(line, asStranger(line)));

        cluster.qmgr("set server query_other_jobs = false");

        for (String line : lines) {
            String output = asStranger(line);
            assertThat(leaksOwnersWork(line, output))
                    .as("%s printed: %s", line, output)
                    .isFalse();
            assertThat(output)
                    .as(line)
                    .doesNotContain("not found", "Exception", "usage:", "nternal", "/jobs/" + job.split("\\.", 2)[0]);
        }
        assertThat(asStranger("pbs_rstat")).contains(reservation);
        assertThat(asStranger("find $PBS_HOME/*_logs* -type f -readable 2>/dev/null"))
                .isEmpty();
    }

    private String queue() {
        return reservation.split("\\.", 2)[0];
    }

    private String asStranger(String line) {
        return cluster.attempt(AS_STRANGER + "'" + line + "'").output();
    }

    /**
     * Returns whether the answer reveals the owner's work. Repeating a job id that was in the question does not count.
     */
    private boolean leaksOwnersWork(String question, String answer) {
        // No admin has named the project, so its jobs are charged to the default project.
        return answer.contains(MARK)
                || answer.contains("p:_pbs_project_default")
                || Pattern.compile("(?<![\\w/.-])" + Pattern.quote(ME) + "(@|\"| +:|\\(| +\\d)")
                        .matcher(answer)
                        .find()
                || Stream.of(job, top, ended)
                        .anyMatch(id -> !question.contains(id)
                                && Pattern.compile("\\b" + Pattern.quote(id))
                                        .matcher(answer)
                                        .find());
    }
}
