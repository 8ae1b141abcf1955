package org.partita.tests.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.partita.server.process.Finished;
import org.partita.server.process.Wait;
import org.partita.tests.fixture.Cluster;
import org.partita.tests.fixture.Postgres;

/** Real jobs on a real cluster whose daemons are killed and frozen at random. docs/proof.md has the command. */
@EnabledIfSystemProperty(named = "chaos.jobs", matches = "\\d+")
class ChaosTest {
    private final int jobs = Integer.getInteger("chaos.jobs");
    private final int faults = Integer.getInteger("chaos.faults", 120);
    private final long seed = Long.getLong("chaos.seed", 1);

    @Test
    void noJobIsLostOrRepeatedAndTheBooksBalance() throws IOException, InterruptedException {
        try (Cluster cluster = new Cluster()) {
            Site site = new Site(cluster);
            try {
                site.start();
                assertThat(play(cluster, site))
                        .as("the findings of seed %s", seed)
                        .isEmpty();
            } finally {
                cluster.attempt("partita down; cd ..; tar czf '%s' work home/*_logs* home/server_priv/accounting"
                        .formatted(Path.of("target/chaos-" + seed + ".tar.gz").toAbsolutePath()));
                site.strays().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    /** The audit is worth something only if it can see what a job would leave behind. */
    @Test
    void aJobThatIsStillThereCountsAsLeftOver() throws IOException {
        try (Cluster cluster = new Cluster()) {
            Site site = new Site(cluster);
            site.start();
            cluster.sh("qsub -v CPUS=1,NODES=1,LENGTH=600,STATUS=0,LITTER=true job.sh");
            Cluster.eventually(() -> assertThat(site.leftovers())
                    .anyMatch(found -> found.matches("process \\d+: sleep 3600 "))
                    .anyMatch(found -> found.startsWith(cluster.home + "/mom_priv/"))
                    .contains("resources_assigned.ncpus = 1"));
            cluster.deleteAllJobs();
            Cluster.eventually(() -> assertThat(site.leftovers()).isEmpty());
        }
    }

    private List<String> play(Cluster cluster, Site site) throws InterruptedException {
        Random random = new Random(seed);
        Submitter submitter = new Submitter(cluster, new Random(random.nextLong()));
        Havoc havoc = new Havoc(cluster, site, new Random(random.nextLong()));
        // Each round has its share of the jobs, so that every fault meets submissions, starts and ends.
        while (havoc.struck.size() < faults) {
            int goal = Math.min(faults, havoc.struck.size() + random.nextInt(1, 5));
            CompletableFuture<Void> submissions =
                    CompletableFuture.runAsync(() -> submitter.submitUpTo((int) ((long) jobs * goal / faults)));
            havoc.round(goal - havoc.struck.size());
            submissions.join();
        }
        submitter.submitUpTo(jobs);

        List<String> findings = new ArrayList<>(drain(cluster));
        Wait.until(
                Cluster.PATIENCE,
                () -> site.leftovers().isEmpty()
                        && Postgres.query(cluster, "SELECT id FROM partita.pending_lines")
                                .isEmpty());
        site.leftovers().forEach(leftover -> findings.add("left over: " + leftover));
        Auditor auditor =
                new Auditor(submitter.acknowledged, Marks.parse(cluster.read("marks")), Records.of(cluster), Site.CPUS);
        findings.addAll(auditor.findings());
        report(havoc, submitter, auditor);
        return findings;
    }

    /** Waits for as long as jobs make marks, and names those that are stuck. */
    private static List<String> drain(Cluster cluster) {
        while (true) {
            int marked = cluster.read("marks").length();
            if (Wait.until(Cluster.PATIENCE, () -> cluster.attempt("qselect").equals(new Finished(0, "")))) {
                return List.of();
            }
            if (cluster.read("marks").length() == marked) {
                return List.of(
                        "jobs are stuck:\n" + cluster.attempt("qstat -tsw").output());
            }
        }
    }

    private static void report(Havoc havoc, Submitter submitter, Auditor auditor) {
        Marks marks = auditor.marks();
        System.out.println("Faults: "
                + havoc.struck.stream()
                        .collect(Collectors.groupingBy(Havoc.Fault::toString, TreeMap::new, Collectors.counting())));
        System.out.println("Failures of qsub: " + submitter.failures);
        System.out.printf(
                "%s submissions acknowledged; %s jobs and subjobs ran, %s of them more than once; %s executions were killed%n",
                submitter.acknowledged.size(),
                marks.executions().size(),
                marks.executions().values().stream()
                        .filter(all -> all.size() > 1)
                        .count(),
                marks.all().filter(execution -> execution.end().isEmpty()).count());
        System.out.println("Recorded runs: "
                + auditor.records().runs().values().stream()
                        .flatMap(List::stream)
                        .collect(Collectors.groupingBy(
                                run -> run.requeued()
                                        ? "requeued"
                                        : run.status().startsWith("-") ? "failed" : "completed",
                                Collectors.counting())));
        System.out.println("Most CPUs in use: " + auditor.peaks());
    }
}
