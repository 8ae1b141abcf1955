package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.api.SubmitRequest;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.JobIds;
import org.partita.core.job.RunId;
import org.partita.core.wire.LaunchSpec;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.JobPayload;
import org.partita.server.state.StateInvariants;
import org.partita.server.tree.wait.PendingWait;

/** Simulates the scripts of parent jobs: each run submits its children, waits for them, and exits as qwait does. */
public final class JobScriptSimulator {
    /** The exit status of a parent whose qsub or qwait was refused. */
    static final int REFUSED = 99;

    /** A job, and the children that each of its runs submits. */
    public record JobPlan(String script, String resources, String attributes, List<JobPlan> children) {
        /** A job without children runs for one second. */
        public JobPlan(String resources, String attributes, List<JobPlan> children) {
            this(children.isEmpty() ? "1" : "99999999", resources, attributes, children);
        }

        public static JobPlan leaf(String resources) {
            return new JobPlan(resources, "", List.of());
        }

        public static JobPlan parent(String resources, JobPlan... children) {
            return new JobPlan(resources, "", List.of(children));
        }

        public JobPlan withAttributes(String more) {
            return new JobPlan(script, resources, more, children);
        }

        public long size() {
            return 1 + children.stream().mapToLong(JobPlan::size).sum();
        }
    }

    /** How far one run of a parent's script has got. */
    private static final class ScriptProgress {
        int submitted;
        RetryingSubmission submission;
        PendingWait wait;
        SimulatedServer waitServer;
    }

    private final InProcessCluster cluster;
    private final Map<String, JobPlan> byKey = new HashMap<>();
    private final Map<RunId, ScriptProgress> parents = new LinkedHashMap<>();

    public JobScriptSimulator(InProcessCluster cluster) {
        this.cluster = cluster;
    }

    /** Submits a job without the test server's invariant checks, which read every job. */
    public long submit(AuthenticatedCaller caller, JobPlan plan) {
        Future<Long> job = newSubmission(caller, plan).poll();
        assertThat(job.cause()).isNull();
        return job.result();
    }

    RetryingSubmission newSubmission(AuthenticatedCaller caller, JobPlan plan) {
        Map<String, String> attributes = ModelFixtures.parsePairs(plan.attributes());
        if (caller.run() != null) {
            attributes.put("parent", JobIds.formatShort(caller.run().job()));
        }
        String key = "key" + byKey.size();
        byKey.put(key, plan);
        return new RetryingSubmission(
                cluster,
                new SubmitJob(
                        caller,
                        SubmitRequest.verbatim(
                                plan.script(),
                                null,
                                null,
                                attributes,
                                ModelFixtures.parsePairs(plan.resources()),
                                null),
                        key));
    }

    Optional<JobPlan> planOf(long job) {
        return cluster.server.store.payload(job).map(JobPayload::idempotencyKey).map(byKey::get);
    }

    public PendingWait beginWait(RunId run, Set<Long> named, String key) {
        PendingWait wait = new PendingWait(run, named, key);
        cluster.activeServer()
                .assembly
                .trees
                .waits
                .register(
                        wait,
                        ids -> Future.succeededFuture(
                                ids.stream().collect(Collectors.toMap(id -> id, cluster.server::job))));
        return wait;
    }

    public void runFor(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.runUntilIdle();
            step();
            cluster.advance(1);
        }
    }

    public void runUntilFinished(int maxSeconds) {
        for (int i = 0; i < maxSeconds && !cluster.server.view().jobs().isEmpty(); i += 10) {
            runFor(10);
            StateInvariants.check(cluster.server.view());
        }
        assertThat(cluster.server.view().jobs().stream().limit(9).toList().stream()
                        .map(job -> job.id() + ": " + cluster.comment(job.id())))
                .isEmpty();
    }

    /** Advances each running parent's script as far as it can go. The wait of a parent that was killed is abandoned. */
    void step() {
        Set<RunId> gone = new LinkedHashSet<>(parents.keySet());
        for (SimulatedNode host : cluster.hosts()) {
            for (LaunchSpec launchSpec : host.shepherds.runningScripts()) {
                gone.remove(launchSpec.run());
                planOf(launchSpec.run().job())
                        .filter(plan -> !plan.children().isEmpty())
                        .flatMap(plan -> step(launchSpec, plan))
                        .ifPresent(status -> host.exit(launchSpec.run(), status));
            }
        }
        gone.stream()
                .map(parents::remove)
                .filter(parent -> parent.wait != null)
                .forEach(parent -> parent.waitServer.assembly.trees.waits.abandon(parent.wait));
    }

    /** Advances one parent's script, and returns its exit status once it has ended. */
    private Optional<Integer> step(LaunchSpec launchSpec, JobPlan plan) {
        ScriptProgress parent = parents.computeIfAbsent(launchSpec.run(), run -> new ScriptProgress());
        for (; parent.submitted < plan.children().size(); parent.submitted++, parent.submission = null) {
            if (parent.submission == null) {
                parent.submission = newSubmission(
                        StateMachineFixture.user(launchSpec.spec().owner().user())
                                .insideRun(launchSpec.run()),
                        plan.children().get(parent.submitted));
            }
            Future<Long> child = parent.submission.poll();
            if (!child.succeeded()) {
                return child.failed() ? Optional.of(REFUSED) : Optional.empty();
            }
        }
        if (parent.wait != null && parent.waitServer == cluster.activeServer()) {
            Future<Optional<Set<Long>>> answer = parent.wait.answer();
            if (!answer.isComplete()) {
                return Optional.empty();
            } else if (answer.succeeded() && answer.result().isPresent()) {
                return answer.result().map(Set::size);
            } else if (answer.failed() && !RetryingSubmission.isRetryable(answer.cause())) {
                return Optional.of(REFUSED);
            }
        } else if (parent.wait != null) {
            parent.waitServer.assembly.trees.waits.expire(parent.wait);
        }
        if (cluster.server.writer.isWritable()) {
            parent.waitServer = cluster.activeServer();
            parent.wait = beginWait(launchSpec.run(), null, "once");
        }
        return Optional.empty();
    }
}
