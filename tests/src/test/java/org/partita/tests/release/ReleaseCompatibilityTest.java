package org.partita.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.partita.core.home.Version;
import org.partita.server.os.SafeFiles;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.RestTestClient;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/**
 * Opens the archived cluster of each version. With -Drelease=update, the current version's archive is first
 * regenerated. That must never be done for a released version.
 */
@ExtendWith(SharedFixtures.class)
class ReleaseCompatibilityTest {
    private static final String LISTINGS = """
            export TZ=UTC
            for what in server sched hook 'node @default'; do qmgr -c "print $what"; done
            qstat -xftw && pbs_rstat -f && pbsfs -I east && partita changes && partita token list -F json
            partita report jobs --from 2020-01-01 -F csv""";

    /** Matches the lines that depend on the current time, the machine or the version. */
    private static final Pattern VARYING_LINES = Pattern.compile(
            "\\b(mtime|eligible_time|estimated|pbs_version|resources_available.arch|Not Running)\\b|^#|^$");

    @BeforeAll
    static void update() throws IOException {
        if ("update".equals(System.getProperty("release"))) {
            ArchivedCluster kept = new ArchivedCluster(
                    ArchivedCluster.ARCHIVE_DIRECTORY.resolve(Version.PARTITA.replace("-SNAPSHOT", "")));
            try (RealCluster cluster = RealCluster.started("--nodes 2 --ncpus 2 --mem 1gb")) {
                populate(cluster);
                kept.capture(cluster);
                SafeFiles.writeAtomically(
                        kept.directory().resolve("vocabulary"),
                        PublicNames.of(cluster).text(),
                        SafeFiles.PUBLIC_MODE);
                kept.saveFile(cluster, "token", cluster.read("token"));
                cluster.sh("partita up");
                kept.saveFile(cluster, "listings", String.join("\n", listings(cluster)) + "\n");
            }
        }
    }

    static List<Path> releases() {
        return SafeFiles.list(ArchivedCluster.ARCHIVE_DIRECTORY);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void allIsThereAndGoesOn(Path release, TestPostgres postgres) throws IOException {
        ArchivedCluster kept = new ArchivedCluster(release);
        String url = postgres.newDatabase();
        try (RealCluster cluster = new RealCluster()) {
            kept.install(cluster, url);
            cluster.sh("partita up --port 0");

            assertThat(listings(cluster))
                    .containsSubsequence(kept.read(cluster, "listings").lines().toList());
            assertThat(cluster.states("0", "1[]", "2", "3", "4", "5", "6")).isEqualTo("FHHQHWF");
            assertThat(cluster.attribute("6", "Exit_status"))
                    .as("from the mom's spool")
                    .isEqualTo("3");
            assertThat(new RestTestClient(
                                    cluster.url(),
                                    List.of(
                                            "Authorization",
                                            "Bearer "
                                                    + kept.read(cluster, "token")
                                                            .strip()))
                            .get("jobs/3")
                            .status())
                    .isEqualTo(200);
            assertThat(RestTestClient.vouchingFor(cluster, "someone")
                            .get("jobs/3")
                            .json()
                            .get("Variable_List"))
                    .hasToString("{\"PBS_O_WORKDIR\":\"" + cluster.work + "\"}");
            assertThat(cluster.attempt("qsub -N forbidden job.sh").output()).contains("not that name (hook names)");

            cluster.sh("qrls '1[]' 2 && qstart stopped");
            cluster.awaitStates("FFFF", "1[]", "2", "3", "4");
            assertThat(cluster.sh("sort ran").lines())
                    .containsExactly("array 1", "array 2", "dependent", "held", "queued é");
            assertThat(cluster.sh("qsub -h job.sh")).startsWith("8.");
            assertThat(postgres.query(url, "SELECT job FROM run_history ORDER BY job COLLATE \"C\""))
                    .containsExactly("0", "1[1]", "1[2]", "2", "3", "4", "6");
        }
    }

    @Test
    void anEntryThatHadTwoMeaningsBecomesOneForEach(TestPostgres postgres) throws IOException {
        Path copy = Files.createTempDirectory("release");
        String url = postgres.newDatabase();
        try (RealCluster cluster = new RealCluster()) {
            cluster.sh("""
                    cp -R %s/. %s && cd %2$s
                    sed -i 's/"acl_users":\\[/&"-bo@corp","+ann@corp.example.org","cy@*",/' tables/queues*
                    """.formatted(ArchivedCluster.ARCHIVE_DIRECTORY.resolve("0.1.0"), copy));
            new ArchivedCluster(copy).install(cluster, url);
            cluster.sh("rm -r " + copy);
        }
        PostgresDatabase.at(url).migrate();
        assertThat(postgres.query(url, "SELECT record #>> '{settings,values,acl_users}' FROM queues WHERE name = 'R7'"))
                .singleElement()
                .asString()
                .matches(
                        "\\[\"-bo@corp\",\"\\+ann@corp.example.org\",\"\\+ann@corp.example.org@\\*\",\"cy@\\*\",\"[^,]*\"]");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyNameThatProgramsMayUseIsStillThere(Path release, RealCluster cluster) {
        assertThat(PublicNames.of(cluster).pairs())
                .containsAll(PublicNames.parse(
                                SafeFiles.read(release.resolve("vocabulary")).orElseThrow())
                        .pairs());
    }

    private static List<String> listings(RealCluster cluster) {
        cluster.awaitStates("F", "6");
        return cluster.sh("set -e\n" + LISTINGS)
                .lines()
                .map(line -> line.strip().replaceAll("\\s+", " "))
                .filter(VARYING_LINES.asPredicate().negate())
                .toList();
    }

    /** Fills the cluster with data in which nothing expires, decays or falls due within a lifetime. */
    private static void populate(RealCluster cluster) {
        cluster.write("names", "#!/bin/sh\n! grep -q forbidden || echo '{\"reject\": \"not that name\"}'\n");
        cluster.write(
                "marked",
                "#PBS -S /bin/sh -o /dev/null -e /dev/null\necho $PBS_JOBNAME $PBS_ARRAY_INDEX $NOTE >>\"$PBS_O_WORKDIR/ran\"\n");
        cluster.write(
                "last",
                "#PBS -S /bin/sh -o /dev/null -e /dev/null\ncd \"$PBS_O_WORKDIR\"; touch began\nuntil [ -e end ]; do sleep 0.1; done; exit 3\n");
        String queue = " queue_type=execution,enabled=true,";
        cluster.qmgr(
                "set server job_history_duration=8760000:00:00,event_history_duration=8760000:00:00",
                "set server resources_default.walltime=1:00:00,max_run=\"[u:PBS_GENERIC=9]\"",
                "create resource licences type=long,flag=q",
                "create sched east partition=east,scheduling=true,fairshare_decay_time=8760000:00:00",
                "set node node2 partition=east",
                "create queue eastq" + queue + "started=true,partition=east",
                "create queue stopped" + queue + "started=false",
                "create budget each user=PBS_GENERIC,amount=5000",
                "create hook names event=queuejob",
                "import hook names names");
        cluster.sh("""
                set -e
                export PATH=$PBS_HOME/installation/bin:/usr/bin:/bin HOME=$PWD
                partita token create --name kept >token
                echo 'ada 100 root 60' | pbsfs -I east --load -
                pbsfs -I east -s ada 1234
                qsub -N finished -W block=true marked
                qsub -N array -h -J 1-2 marked
                qsub -N held -h -q eastq -l walltime=10:00 marked
                qsub -N queued -q stopped -v "NOTE=$(printf '\\303\\251')" marked
                qsub -N dependent -W depend=afterok:2 marked
                qsub -N waiting -a 206801010000 marked
                qsub -N ended last
                pbs_rsub -I 20 -R 206801010000 -D 1:00:00 -l select=1:ncpus=1
                until [ -e began ]; do sleep 0.1; done""");
        cluster.kill("mom");
        cluster.sh("touch end; until [ -e $PBS_HOME/mom_priv/node1/jobs/6.1/result ]; do sleep 0.1; done");
    }
}
