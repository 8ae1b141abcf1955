package org.partita.tests.chaos;

import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * A job for the chaos run to submit.
 *
 * @param cpus the CPUs on each of its nodes
 * @param subjobs the number of subjobs, or 0 if it is not an array
 * @param leavesProcess whether it leaves a detached process behind
 * @param dependsOn the number of the job that it depends on, or NO_JOB
 */
record RandomJobSpec(
        String queue,
        int nodes,
        int cpus,
        int subjobs,
        int millis,
        int status,
        boolean rerunnable,
        boolean leavesProcess,
        long dependsOn) {
    static final long NO_JOB = -1;

    /** Generates a random job, which may depend on an earlier one. */
    static RandomJobSpec generate(Random random, List<AcknowledgedJob> earlier) {
        int subjobs = random.nextInt(100) < 5 ? random.nextInt(2, 9) : 0;
        // A job depends only on one that is sure to succeed, so every job is expected to run.
        long dependsOn = earlier.isEmpty() || random.nextInt(100) >= 15
                ? NO_JOB
                : Optional.of(earlier.get(earlier.size() - 1 - random.nextInt(Math.min(20, earlier.size()))))
                        .filter(job -> job.spec().rerunnable() && job.spec().status() == 0)
                        .map(AcknowledgedJob::number)
                        .orElse(NO_JOB);
        return new RandomJobSpec(
                ChaosCluster.QUEUES.get(random.nextInt(ChaosCluster.QUEUES.size())),
                random.nextInt(100) < 6 ? 2 : 1,
                random.nextInt(100) < 25 ? random.nextInt(2, 5) : 1,
                subjobs,
                random.nextInt(100) < 1 ? random.nextInt(5_000, 20_000) : random.nextInt(1_000),
                random.nextInt(100) < 20 ? random.nextInt(1, 100) : 0,
                subjobs > 0 || random.nextInt(100) >= 15,
                random.nextInt(100) < 10,
                dependsOn);
    }

    String qsubCommand(String name) {
        return "qsub -N %s -q %s -l select=%s:ncpus=%s,place=scatter -r %s%s%s -v NODES=%s,CPUS=%s,LENGTH=%s,STATUS=%s,LITTER=%s job.sh"
                .formatted(
                        name,
                        queue,
                        nodes,
                        cpus,
                        rerunnable ? "y" : "n",
                        subjobs > 0 ? " -J 1-" + subjobs : "",
                        dependsOn != NO_JOB ? " -W depend=afterok:" + dependsOn : "",
                        nodes,
                        cpus,
                        millis / 1000.0,
                        status,
                        leavesProcess);
    }
}
