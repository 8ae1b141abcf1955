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
import org.partita.server.postgres.Database;
import org.partita.server.process.Disk;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Rest;
import org.partita.tests.fixture.Shared;

/** Opens what each version has left. With -Drelease=update, this version's is first made anew; a released one must never be. */
@ExtendWith(Shared.class)
class ReleasesTest {
    private static final String LISTINGS = """
            export TZ=UTC
            for what in server sched hook 'node @default'; do qmgr -c "print $what"; done
            qstat -xftw && pbs_rstat -f && pbsfs -I east && partita changes && partita token list -F json
            partita report jobs --from 2020-01-01 -F csv""";

    /** These follow the present, the machine or the version. */
    private static final Pattern PASSING = Pattern.compile(
            "\\b(mtime|eligible_time|estimated|pbs_version|resources_available.arch|Not Running)\\b|^#|^$");

    @BeforeAll
    static void update() throws IOException {
        if ("update".equals(System.getProperty("release"))) {
            KeptCluster kept = new KeptCluster(KeptCluster.ALL.resolve(Version.PARTITA.replace("-SNAPSHOT", "")));
            try (Cluster cluster = Cluster.started("--nodes 2 --ncpus 2 --mem 1gb")) {
                populate(cluster);
                kept.record(cluster);
                Disk.replace(
                        kept.directory().resolve("vocabulary"),
                        Vocabulary.of(cluster).text(),
                        Disk.PUBLIC);
                kept.keep(cluster, "token", cluster.read("token"));
                cluster.sh("partita up");
                kept.keep(cluster, "listings", String.join("\n", listings(cluster)) + "\n");
            }
        }
    }

    static List<Path> releases() {
        return Disk.list(KeptCluster.ALL);
    }

    @ParameterizedTest
    @MethodSource("releases")
    void allIsThereAndGoesOn(Path release, Postgres postgres) throws IOException {
        KeptCluster kept = new KeptCluster(release);
        String url = postgres.newDatabase();
        try (Cluster cluster = new Cluster()) {
            kept.install(cluster, url);
            cluster.sh("partita up --port 0");

            assertThat(listings(cluster))
                    .containsSubsequence(kept.read(cluster, "listings").lines().toList());
            assertThat(cluster.states("0", "1[]", "2", "3", "4", "5", "6")).isEqualTo("FHHQHWF");
            assertThat(cluster.attribute("6", "Exit_status"))
                    .as("from the mom's spool")
                    .isEqualTo("3");
            assertThat(new Rest(
                                    cluster.url(),
                                    List.of(
                                            "Authorization",
                                            "Bearer "
                                                    + kept.read(cluster, "token")
                                                            .strip()))
                            .get("jobs/3")
                            .status())
                    .isEqualTo(200);
            assertThat(Rest.vouchingFor(cluster, "someone").get("jobs/3").json().get("Variable_List"))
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
    void anEntryThatHadTwoMeaningsBecomesOneForEach(Postgres postgres) throws IOException {
        Path copy = Files.createTempDirectory("release");
        String url = postgres.newDatabase();
        try (Cluster cluster = new Cluster()) {
            cluster.sh("""
                    cp -R %s/. %s && cd %2$s
                    sed -i 's/"acl_users":\\[/&"-bo@corp","+ann@corp.example.org","cy@*",/' tables/queues*
                    """.formatted(KeptCluster.ALL.resolve("0.1.0"), copy));
            new KeptCluster(copy).install(cluster, url);
            cluster.sh("rm -r " + copy);
        }
        Database.at(url).migrate();
        assertThat(postgres.query(url, "SELECT record #>> '{settings,values,acl_users}' FROM queues WHERE name = 'R7'"))
                .singleElement()
                .asString()
                .matches(
                        "\\[\"-bo@corp\",\"\\+ann@corp.example.org\",\"\\+ann@corp.example.org@\\*\",\"cy@\\*\",\"[^,]*\"]");
    }

    @ParameterizedTest
    @MethodSource("releases")
    void everyNameThatProgramsMayUseIsStillThere(Path release, Cluster cluster) {
        assertThat(Vocabulary.of(cluster).pairs())
                .containsAll(Vocabulary.parse(
                                Disk.read(release.resolve("vocabulary")).orElseThrow())
                        .pairs());
    }

    private static List<String> listings(Cluster cluster) {
        cluster.awaitStates("F", "6");
        return cluster.sh("set -e\n" + LISTINGS)
                .lines()
                .map(line -> line.strip().replaceAll("\\s+", " "))
                .filter(PASSING.asPredicate().negate())
                .toList();
    }

    /** Nothing in it expires, decays or falls due within a lifetime. */
    private static void populate(Cluster cluster) {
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
