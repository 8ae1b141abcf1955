package org.partita.server.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.partita.core.error.Refusal;
import org.partita.core.job.Dependency;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.state.Change;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.MoveJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RerunJob;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.node.command.MarkNodesDown;

/** Any order of commands keeps the invariants, and what is stored loads as the same state. */
class RandomStateCommandsTest {
    private static final List<String> NODES = List.of("a", "b");
    private static final List<String> REQUESTS =
            List.of("ncpus=1", "ncpus=3,mem=6gb", "select=2:ncpus=2", "select=1,place=excl", "select=2,place=scatter");
    private static final List<JobControl.Operation> ORDERS = List.of(
            OperatorSuspension.SUSPEND,
            OperatorSuspension.RESUME,
            new RerunJob(false),
            new RerunJob(true),
            new MoveJob("workq"),
            new AlterJob(null, Map.of("select", "1:ncpus=2")),
            new AlterJob(Map.of("Hold_Types", "n"), Map.of("walltime", "500")));
    private static final List<String> LINES = List.of(
            "set node a partition=p",
            "unset node a partition",
            "delete node b",
            "set node b state=offline",
            "set node b state=free",
            "set queue workq queue_type=route",
            "create sched s partition=p",
            "create sched t partition=p",
            "delete sched s",
            "set server default max_run=[u:PBS_GENERIC=2]",
            "set queue workq max_run_res.ncpus=[o:PBS_ALL=5]",
            "set queue workq queued_jobs_threshold=[g:users=1000]",
            "unset server default max_run",
            "set server default restrict_res_to_release_on_suspend=ncpus",
            "delete partition p");

    @Property(tries = 60, seed = "1")
    void keepTheInvariants(@ForAll long seed) {
        Random random = new Random(seed);
        StateMachineFixture server = new StateMachineFixture();
        server.addNodes("a", "b");
        int submitted = 0;
        for (int i = 0; i < 150; i++) {
            if (submitted == 0 || random.nextInt(6) == 0) {
                server.submit(
                        ALICE, pick(random, REQUESTS), "Rerunable=" + random.nextBoolean() + relations(server, random));
                submitted++;
            } else {
                long job = random.nextInt(submitted);
                act(
                        server,
                        random,
                        server.job(job).isArray() && random.nextInt(4) > 0
                                ? JobIds.subjob(job, random.nextInt(3))
                                : job);
            }
        }
        List<Change> before = server.view().asChanges().toList();
        server.writer.open();
        assertThat(server.view().asChanges()).containsExactlyElementsOf(before);
        assertThat(LongStream.range(0, submitted))
                .allMatch(id -> server.view().job(id).isPresent() != (server.state(id) == 'F'));
    }

    /** Makes some jobs arrays, and makes some depend on a pending job. */
    private static String relations(StateMachineFixture server, Random random) {
        List<Job> waiting = server.view().jobs().stream()
                .filter(job -> job.isPending() && !job.isSubjob() && !job.hasStarted())
                .toList();
        return (random.nextInt(3) == 0 ? ",array_indices_submitted=0-2,max_run_subjobs=2" : "")
                + (waiting.isEmpty() || random.nextInt(3) > 0
                        ? ""
                        : ",depend="
                                + pick(random, List.of(Dependency.Type.values()))
                                        .text() + ":" + pick(random, waiting).id());
    }

    private static void act(StateMachineFixture server, Random random, long job) {
        if (random.nextInt(6) == 0) {
            server.control(StateMachineFixture.ROOT, pick(random, ORDERS), job);
            return;
        }
        switch (random.nextInt(13)) {
            case 0 -> server.control(ALICE, new JobControl.Delete(random.nextBoolean(), false), job);
            case 1 ->
                server.control(
                        ALICE,
                        random.nextInt(3) == 0 ? new JobControl.Hold(Holds.USER) : new JobControl.Release(Holds.USER),
                        server.view().job(job).isPresent() ? job : JobIds.numberOf(job));
            case 2 ->
                server.view()
                        .job(job)
                        .flatMap(Job::activeRun)
                        .ifPresent(run -> server.endRun(job, pick(random, List.of(FromMom.EndCause.values())), 0));
            case 3 -> server.run(new MarkNodesDown(List.of(pick(random, NODES))));
            case 4 -> server.addNodes("a", "b");
            case 5 -> {
                server.advance(200);
                server.run(new FailRunsOnDownNodes(0));
            }
            case 6 -> configure(server, pick(random, LINES));
            case 7, 8 -> {
                String node = pick(random, NODES);
                long[] victims = server.view().jobsOn(node).stream()
                        .filter(victim -> random.nextInt(4) > 0)
                        .mapToLong(Job::id)
                        .toArray();
                server.preempt(job, node, pick(random, List.of(PreemptMethod.values())), victims);
            }
            default ->
                server.propose(
                        job,
                        Stream.generate(() -> pick(random, NODES))
                                .limit(server.job(JobIds.numberOf(job))
                                        .request()
                                        .select()
                                        .chunkCount())
                                .toArray(String[]::new));
        }
    }

    private static void configure(StateMachineFixture server, String line) {
        try {
            server.qmgr(line);
        } catch (Refusal expected) {
            // Which lines are refused depends on the state, and the test server has checked that nothing changed.
        }
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
