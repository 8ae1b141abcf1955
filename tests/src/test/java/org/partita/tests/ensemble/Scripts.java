package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.api.Submission;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Invariants;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.Submit;
import org.partita.server.tree.OpenWait;

/** Plays the scripts of parents: each run submits its children, waits for them, and exits as qwait does. */
final class Scripts {
    /** A job, and the children that each of its runs submits. */
    record Plan(String resources, String attributes, List<Plan> children) {
        static Plan leaf(String resources) {
            return new Plan(resources, "", List.of());
        }

        static Plan parent(String resources, Plan... children) {
            return new Plan(resources, "", List.of(children));
        }

        Plan with(String more) {
            return new Plan(resources, more, children);
        }

        long size() {
            return 1 + children.stream().mapToLong(Plan::size).sum();
        }
    }

    private final Ensemble cluster;
    private final Map<Long, Plan> plans = new HashMap<>();
    private final Map<RunId, OpenWait> waits = new HashMap<>();

    Scripts(Ensemble cluster) {
        this.cluster = cluster;
    }

    /** A leaf runs for a second. It does without the test server's checks, which read every job. */
    long submit(Caller caller, Plan plan) {
        Map<String, String> attributes = Build.pairs(plan.attributes());
        if (caller.run() != null) {
            attributes.put("parent", JobIds.brief(caller.run().job()));
        }
        String seconds = plan.children().isEmpty() ? "1" : "99999999";
        Future<Long> job = cluster.server.writer.execute(new Submit(
                caller,
                Submission.verbatim(seconds, null, null, attributes, Build.pairs(plan.resources()), null),
                null));
        assertThat(job.cause()).isNull();
        plans.put(job.result(), plan);
        return job.result();
    }

    OpenWait await(Job job, Set<Long> named, String key) {
        OpenWait wait = new OpenWait(job.runId(), named, key);
        cluster.waits.begin(
                wait,
                ids -> Future.succeededFuture(ids.stream().collect(Collectors.toMap(id -> id, cluster.server::job))));
        return wait;
    }

    void play(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.settle();
            List.copyOf(cluster.server.view().activeJobs()).forEach(this::play);
            cluster.pass(1);
        }
    }

    void playToTheEnd(int mostSeconds) {
        for (int i = 0; i < mostSeconds && !cluster.server.view().jobs().isEmpty(); i += 10) {
            play(10);
            Invariants.check(cluster.server.view());
        }
        assertThat(cluster.server.view().jobs().stream().limit(9).toList().stream()
                        .map(job -> job.id() + ": " + cluster.comment(job.id())))
                .isEmpty();
    }

    private void play(Job job) {
        Plan plan = plans.get(JobIds.numberOf(job.id()));
        if (plan == null || plan.children().isEmpty() || !job.isRunning(job.runId())) {
            return;
        }
        OpenWait wait = waits.get(job.runId());
        if (wait == null) {
            plan.children()
                    .forEach(child ->
                            submit(TestServer.user(job.spec().owner().user()).inside(job.runId()), child));
        }
        if (wait == null
                || (wait.answer().isComplete()
                        && wait.answer().result() != null
                        && wait.answer().result().isEmpty())) {
            waits.put(job.runId(), await(job, null, "once"));
        } else if (wait.answer().succeeded()) {
            FromMom.Ended end = cluster.server.ended(
                    job.id(),
                    FromMom.Cause.EXITED,
                    wait.answer().result().orElseThrow().size());
            cluster.server.writer.execute(step -> Endings.reported(
                    step, job.activeRun().orElseThrow().placement().firstMom(), end));
        }
    }
}
