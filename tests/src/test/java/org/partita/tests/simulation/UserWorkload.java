package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.MoveJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RerunJob;
import org.partita.server.state.AuthenticatedCaller;

/** The users' part of the simulation's workload: random submissions, and operations on the submitted jobs. */
final class UserWorkload {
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

    private final InProcessCluster cluster;
    private final JobScriptSimulator scripts;
    private final SafetyChecker safetyChecker;
    private final Random random;
    private final List<RetryingSubmission> unanswered = new ArrayList<>();
    private final List<Long> jobs = new ArrayList<>();

    UserWorkload(InProcessCluster cluster, JobScriptSimulator scripts, SafetyChecker safetyChecker, Random random) {
        this.cluster = cluster;
        this.scripts = scripts;
        this.safetyChecker = safetyChecker;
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
        JobScriptSimulator.JobPlan plan = random.nextInt(6) == 0 ? tree(2) : leaf(pick(SHAPES));
        List<AuthenticatedCaller> admitted = List.of(
                        StateMachineFixture.ALICE, StateMachineFixture.BOB, AdminWorkload.CAROL)
                .subList(0, queue.endsWith("qp") || queue.endsWith("gate") ? 2 : 3);
        unanswered.add(scripts.newSubmission(pick(admitted), plan.withAttributes(attributes)));
        pollSubmissions();
    }

    void controlRandomJob() {
        List<Job> live = List.copyOf(cluster.server.view().jobs());
        if (!live.isEmpty()) {
            control(
                    pick(live).id(),
                    pick(List.of(
                            new JobControl.Delete(false, false),
                            new JobControl.Delete(false, false),
                            new JobControl.Delete(true, false),
                            new RerunJob(false),
                            new RerunJob(true),
                            new JobControl.Hold(Holds.parse("u")),
                            new JobControl.Release(Holds.parse("u")),
                            OperatorSuspension.SUSPEND,
                            OperatorSuspension.RESUME)));
        }
    }

    /** Has an owner alter a job or move it, often into a reservation. */
    void alterOrMoveRandomJob() {
        // Skip the routing queue, which deletes a job that no longer fits any of its destinations.
        List<Job> live = cluster.server.view().jobs().stream()
                .filter(job -> !job.queue().equals("gate"))
                .toList();
        if (!live.isEmpty()) {
            Job job = pick(live);
            JobControl.Operation operation = random.nextInt(3) > 0
                    ? new MoveJob(pick(cluster.server
                            .view()
                            .queues()
                            .filter(queue -> queue.is(Queue.Type.EXECUTION))
                            .map(Queue::name)
                            .toList()))
                    : new AlterJob(
                            null,
                            ModelFixtures.parsePairs(
                                    pick(List.of("walltime=70", "select=1:ncpus=3:mem=1gb", "walltime=100000"))));
            cluster.server.writer.execute(new JobControl(
                    StateMachineFixture.user(job.spec().owner().user()), operation, List.of(job.id()), Map.of()));
        }
    }

    /** Lifts the holds and suspensions that only a person can lift. */
    void releaseAllJobs() {
        for (Job job : List.copyOf(cluster.server.view().jobs())) {
            if (!job.holds().equals(Holds.NONE)) {
                control(job.id(), new JobControl.Release(job.holds()));
            }
            if (job.activeRun().filter(Run::isPinned).isPresent()) {
                control(job.id(), OperatorSuspension.RESUME);
            }
        }
    }

    void pollSubmissions() {
        unanswered.removeIf(submission -> {
            Future<Long> answer = submission.poll();
            assertThat(answer.cause()).as("a good job is accepted").isNull();
            return answer.onSuccess(jobs::add)
                    .onSuccess(safetyChecker::acknowledged)
                    .isComplete();
        });
    }

    boolean areSubmissionsAnswered() {
        return unanswered.isEmpty();
    }

    private void control(long job, JobControl.Operation operation) {
        safetyChecker.operationRequested(job, operation);
        cluster.server
                .writer
                .execute(new JobControl(StateMachineFixture.ROOT, operation, List.of(job), Map.of()))
                .onSuccess(problems -> {
                    if (problems.isEmpty() && operation instanceof JobControl.Delete) {
                        safetyChecker.deletionAcknowledged(job);
                    }
                });
    }

    private JobScriptSimulator.JobPlan leaf(String resources) {
        return new JobScriptSimulator.JobPlan(
                (1 + random.nextInt(12)) + (random.nextInt(6) == 0 ? " 3" : " 0"), resources, "", List.of());
    }

    private JobScriptSimulator.JobPlan tree(int depth) {
        return new JobScriptSimulator.JobPlan(
                "ncpus=" + (1 + random.nextInt(4)) + ",mem=100mb" + pick(List.of("", ",walltime=59")),
                "",
                Stream.generate(() -> depth > 1 && random.nextInt(3) == 0
                                ? tree(depth - 1)
                                : leaf("ncpus=" + (1 + random.nextInt(4)))
                                        .withAttributes(random.nextInt(8) == 0 ? "Hold_Types=u" : ""))
                        .limit(1 + random.nextInt(2))
                        .toList());
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
