package org.partita.tests.chaos;

import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * A job to submit.
 *
 * @param cpus on each of its nodes
 * @param subjobs 0 unless it is an array
 * @param litters whether it leaves a detached process behind
 * @param after the number of the job that it depends on, or NO_JOB
 */
record Order(
        String queue,
        int nodes,
        int cpus,
        int subjobs,
        int millis,
        int status,
        boolean rerunnable,
        boolean litters,
        long after) {
    static final long NO_JOB = -1;

    /** Draws one, which may depend on an earlier job. */
    static Order draw(Random random, List<Acknowledged> earlier) {
        int subjobs = random.nextInt(100) < 5 ? random.nextInt(2, 9) : 0;
        // Only a job that is sure to succeed is waited for, so every job has to run.
        long after = earlier.isEmpty() || random.nextInt(100) >= 15
                ? NO_JOB
                : Optional.of(earlier.get(earlier.size() - 1 - random.nextInt(Math.min(20, earlier.size()))))
                        .filter(job -> job.order().rerunnable() && job.order().status() == 0)
                        .map(Acknowledged::number)
                        .orElse(NO_JOB);
        return new Order(
                Site.QUEUES.get(random.nextInt(Site.QUEUES.size())),
                random.nextInt(100) < 6 ? 2 : 1,
                random.nextInt(100) < 25 ? random.nextInt(2, 5) : 1,
                subjobs,
                random.nextInt(100) < 1 ? random.nextInt(5_000, 20_000) : random.nextInt(1_000),
                random.nextInt(100) < 20 ? random.nextInt(1, 100) : 0,
                subjobs > 0 || random.nextInt(100) >= 15,
                random.nextInt(100) < 10,
                after);
    }

    String qsub(String name) {
        return "qsub -N %s -q %s -l select=%s:ncpus=%s,place=scatter -r %s%s%s -v NODES=%s,CPUS=%s,LENGTH=%s,STATUS=%s,LITTER=%s job.sh"
                .formatted(
                        name,
                        queue,
                        nodes,
                        cpus,
                        rerunnable ? "y" : "n",
                        subjobs > 0 ? " -J 1-" + subjobs : "",
                        after != NO_JOB ? " -W depend=afterok:" + after : "",
                        nodes,
                        cpus,
                        millis / 1000.0,
                        status,
                        litters);
    }
}
