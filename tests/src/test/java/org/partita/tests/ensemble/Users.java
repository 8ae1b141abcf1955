package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.server.TestServer;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Rerun;
import org.partita.server.machine.job.Suspension;

/** The simulation's workload: what people submit, and what they then do to it. */
final class Users {
    private static final List<String> SHAPES = List.of(
            "ncpus=1",
            "ncpus=1,mem=1gb",
            "ncpus=2,walltime=60",
            "ncpus=4",
            "ncpus=3,walltime=9",
            "select=1:ncpus=1,place=excl",
            "select=2:ncpus=2,place=scatter",
            "select=2:ncpus=4,walltime=60");

    private final Ensemble cluster;
    private final Scripts scripts;
    private final Referee referee;
    private final Random random;
    private final List<Qsub> unanswered = new ArrayList<>();
    private final List<Long> jobs = new ArrayList<>();

    Users(Ensemble cluster, Scripts scripts, Referee referee, Random random) {
        this.cluster = cluster;
        this.scripts = scripts;
        this.referee = referee;
        this.random = random;
    }

    void submit() {
        String queue = "queue=" + pick(List.of("workq", "workq", "workq", "workq", "express", "qp", "gate"));
        String attributes = queue
                + (random.nextInt(6) == 0 ? ",Rerunable=false" : "")
                + (random.nextInt(5) == 0 ? ",array_indices_submitted=1-" + (1 + random.nextInt(4)) : "");
        if (!jobs.isEmpty() && random.nextInt(4) == 0) {
            attributes += ",depend=" + pick(List.of("afterok", "afterok", "afterany", "afternotok")) + ":" + pick(jobs);
        }
        Scripts.Plan plan = random.nextInt(6) == 0 ? tree(2) : leaf(pick(SHAPES));
        unanswered.add(scripts.qsub(random.nextBoolean() ? TestServer.ALICE : TestServer.BOB, plan.with(attributes)));
        poll();
    }

    void interfere() {
        List<Job> live = List.copyOf(cluster.server.view().jobs());
        if (!live.isEmpty()) {
            control(
                    pick(live).id(),
                    pick(List.of(
                            new JobControl.Delete(false, false),
                            new JobControl.Delete(false, false),
                            new JobControl.Delete(true, false),
                            new Rerun(false),
                            new Rerun(true),
                            new JobControl.Hold(Holds.parse("u")),
                            new JobControl.Release(Holds.parse("u")),
                            Suspension.BEGIN,
                            Suspension.END)));
        }
    }

    /** Undoes the holds and suspensions that only a person can. */
    void letEverythingRun() {
        for (Job job : List.copyOf(cluster.server.view().jobs())) {
            if (!job.holds().equals(Holds.NONE)) {
                control(job.id(), new JobControl.Release(job.holds()));
            }
            if (job.activeRun().filter(Run::isPinned).isPresent()) {
                control(job.id(), Suspension.END);
            }
        }
    }

    void poll() {
        unanswered.removeIf(qsub -> {
            Future<Long> answer = qsub.poll();
            assertThat(answer.cause()).as("a good job is accepted").isNull();
            return answer.onSuccess(jobs::add).onSuccess(referee::acknowledged).isComplete();
        });
    }

    boolean areAnswered() {
        return unanswered.isEmpty();
    }

    private void control(long job, JobControl.Operation operation) {
        referee.asked(job, operation);
        cluster.server
                .writer
                .execute(new JobControl(TestServer.ROOT, operation, List.of(job), Map.of()))
                .onSuccess(problems -> {
                    if (problems.isEmpty() && operation instanceof JobControl.Delete) {
                        referee.deleted(job);
                    }
                });
    }

    private Scripts.Plan leaf(String resources) {
        return new Scripts.Plan(
                (1 + random.nextInt(12)) + (random.nextInt(6) == 0 ? " 3" : " 0"), resources, "", List.of());
    }

    private Scripts.Plan tree(int depth) {
        return new Scripts.Plan(
                "ncpus=" + (1 + random.nextInt(4)) + ",mem=100mb",
                "",
                Stream.generate(() -> depth > 1 && random.nextInt(3) == 0
                                ? tree(depth - 1)
                                : leaf("ncpus=" + (1 + random.nextInt(4))))
                        .limit(1 + random.nextInt(2))
                        .toList());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
