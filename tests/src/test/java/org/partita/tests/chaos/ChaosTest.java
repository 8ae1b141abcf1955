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
import org.partita.server.os.Polling;
import org.partita.server.os.ProgramResult;
import org.partita.tests.fixture.RealCluster;
import org.partita.tests.fixture.TestPostgres;

/** Runs real jobs on a real cluster whose daemons are killed and frozen at random. docs/proof.md has the command. */
@EnabledIfSystemProperty(named = "chaos.jobs", matches = "\\d+")
class ChaosTest {
    private final int jobs = Integer.getInteger("chaos.jobs");
    private final int faults = Integer.getInteger("chaos.faults", 120);
    private final long seed = Long.getLong("chaos.seed", 1);

    @Test
    void noJobIsLostOrRepeatedAndTheBooksBalance() throws IOException, InterruptedException {
        try (RealCluster cluster = new RealCluster()) {
            ChaosCluster site = new ChaosCluster(cluster);
            try {
                site.start();
                assertThat(runWorkloadUnderFaults(cluster, site))
                        .as("the findings of seed %s", seed)
                        .isEmpty();
            } finally {
                cluster.attempt("partita down; cd ..; tar czf '%s' work home/*_logs* home/server_priv/accounting"
                        .formatted(Path.of("target/chaos-" + seed + ".tar.gz").toAbsolutePath()));
                site.strayProcesses().forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    /** Shows that the check for leftovers really detects what a job would leave behind. */
    @Test
    void aJobThatIsStillThereCountsAsLeftOver() throws IOException {
        try (RealCluster cluster = new RealCluster()) {
            ChaosCluster site = new ChaosCluster(cluster);
            site.start();
            cluster.sh("qsub -v CPUS=1,NODES=1,LENGTH=600,STATUS=0,LITTER=true job.sh");
            RealCluster.eventually(() -> assertThat(site.leftovers())
                    .anyMatch(found -> found.matches("process \\d+: sleep 3600 "))
                    .anyMatch(found -> found.startsWith(cluster.home + "/mom_priv/"))
                    .contains("resources_assigned.ncpus = 1"));
            cluster.deleteAllJobs();
            RealCluster.eventually(() -> assertThat(site.leftovers()).isEmpty());
        }
    }

    private List<String> runWorkloadUnderFaults(RealCluster cluster, ChaosCluster site) throws InterruptedException {
        Random random = new Random(seed);
        ChaosSubmitter submitter = new ChaosSubmitter(cluster, new Random(random.nextLong()));
        FaultInjector faultInjector = new FaultInjector(cluster, site, new Random(random.nextLong()));
        // Each round submits its share of the jobs, so that every fault coincides with submissions, starts and ends.
        while (faultInjector.injected.size() < faults) {
            int goal = Math.min(faults, faultInjector.injected.size() + random.nextInt(1, 5));
            CompletableFuture<Void> submissions =
                    CompletableFuture.runAsync(() -> submitter.submitUpTo((int) ((long) jobs * goal / faults)));
            faultInjector.runRound(goal - faultInjector.injected.size());
            submissions.join();
        }
        submitter.submitUpTo(jobs);

        List<String> findings = new ArrayList<>(drain(cluster));
        Polling.until(
                RealCluster.TIMEOUT,
                () -> site.leftovers().isEmpty()
                        && TestPostgres.query(cluster, "SELECT id FROM partita.pending_lines")
                                .isEmpty());
        site.leftovers().forEach(leftover -> findings.add("left over: " + leftover));
        ChaosAuditor auditor = new ChaosAuditor(
                submitter.acknowledged,
                JobMarks.parse(cluster.read("marks")),
                ClusterRecords.of(cluster),
                ChaosCluster.CPUS);
        findings.addAll(auditor.findings());
        report(faultInjector, submitter, auditor);
        return findings;
    }

    /** Waits for the jobs to finish for as long as they keep writing marks, and reports those that are stuck. */
    private static List<String> drain(RealCluster cluster) {
        while (true) {
            int marked = cluster.read("marks").length();
            if (Polling.until(
                    RealCluster.TIMEOUT, () -> cluster.attempt("qselect").equals(new ProgramResult(0, "")))) {
                return List.of();
            }
            if (cluster.read("marks").length() == marked) {
                return List.of(
                        "jobs are stuck:\n" + cluster.attempt("qstat -tsw").output());
            }
        }
    }

    private static void report(FaultInjector faultInjector, ChaosSubmitter submitter, ChaosAuditor auditor) {
        JobMarks marks = auditor.marks();
        System.out.println("Faults: "
                + faultInjector.injected.stream()
                        .collect(Collectors.groupingBy(
                                FaultInjector.Fault::toString, TreeMap::new, Collectors.counting())));
        System.out.println("Failures of qsub: " + submitter.failures);
        System.out.printf(
                "%s submissions acknowledged; %s jobs and subjobs ran, %s of them more than once; %s executions were killed%n",
                submitter.acknowledged.size(),
                marks.executions().size(),
                marks.executions().values().stream()
                        .filter(all -> all.size() > 1)
                        .count(),
                marks.allExecutions()
                        .filter(execution -> execution.end().isEmpty())
                        .count());
        System.out.println("Recorded runs: "
                + auditor.records().runs().values().stream()
                        .flatMap(List::stream)
                        .collect(Collectors.groupingBy(
                                run -> run.requeued()
                                        ? "requeued"
                                        : run.status().startsWith("-") ? "failed" : "completed",
                                Collectors.counting())));
        System.out.println("Most CPUs in use: " + auditor.peakCpusByNode());
    }
}
