package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.fixture.Build;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Alter;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Move;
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
            "select=2:ncpus=4,walltime=60",
            "ncpus=4,mem=6gb,walltime=60",
            "ncpus=1,mem=5gb,soft_mem=1gb",
            "ncpus=0,walltime=60");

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
        List<Caller> admitted = List.of(TestServer.ALICE, TestServer.BOB, SiteWorkload.CAROL)
                .subList(0, queue.endsWith("qp") || queue.endsWith("gate") ? 2 : 3);
        unanswered.add(scripts.qsub(pick(admitted), plan.with(attributes)));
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

    /** An owner alters a job or moves it, often into a reservation. */
    void change() {
        // A routing queue deletes a job that has become unfit for all its destinations.
        List<Job> live = cluster.server.view().jobs().stream()
                .filter(job -> !job.queue().equals("gate"))
                .toList();
        if (!live.isEmpty()) {
            Job job = pick(live);
            JobControl.Operation operation = random.nextInt(3) > 0
                    ? new Move(pick(cluster.server
                            .view()
                            .queues()
                            .filter(queue -> queue.is(Queue.Type.EXECUTION))
                            .map(Queue::name)
                            .toList()))
                    : new Alter(
                            null,
                            Build.pairs(pick(List.of("walltime=70", "select=1:ncpus=3:mem=1gb", "walltime=100000"))));
            cluster.server.writer.execute(
                    new JobControl(TestServer.user(job.spec().owner().user()), operation, List.of(job.id()), Map.of()));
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
                "ncpus=" + (1 + random.nextInt(4)) + ",mem=100mb" + pick(List.of("", ",walltime=59")),
                "",
                Stream.generate(() -> depth > 1 && random.nextInt(3) == 0
                                ? tree(depth - 1)
                                : leaf("ncpus=" + (1 + random.nextInt(4)))
                                        .with(random.nextInt(8) == 0 ? "Hold_Types=u" : ""))
                        .limit(1 + random.nextInt(2))
                        .toList());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
