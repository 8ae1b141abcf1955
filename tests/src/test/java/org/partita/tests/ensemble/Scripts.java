package org.partita.tests.ensemble;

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
import org.partita.core.api.Submission;
import org.partita.core.fixture.Build;
import org.partita.core.job.JobIds;
import org.partita.core.job.RunId;
import org.partita.core.wire.Launch;
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Invariants;
import org.partita.server.machine.Payload;
import org.partita.server.machine.job.Submit;
import org.partita.server.tree.OpenWait;

/** Plays the scripts of parents: each run submits its children, waits for them, and exits as qwait does. */
final class Scripts {
    /** The exit status of a parent whose qsub or qwait was refused. */
    static final int REFUSED = 99;

    /** A job, and the children that each of its runs submits. */
    record Plan(String script, String resources, String attributes, List<Plan> children) {
        /** A leaf runs for a second. */
        Plan(String resources, String attributes, List<Plan> children) {
            this(children.isEmpty() ? "1" : "99999999", resources, attributes, children);
        }

        static Plan leaf(String resources) {
            return new Plan(resources, "", List.of());
        }

        static Plan parent(String resources, Plan... children) {
            return new Plan(resources, "", List.of(children));
        }

        Plan with(String more) {
            return new Plan(script, resources, more, children);
        }

        long size() {
            return 1 + children.stream().mapToLong(Plan::size).sum();
        }
    }

    /** How far one run of a parent has got. */
    private static final class Progress {
        int submitted;
        Qsub qsub;
        OpenWait wait;
        Head waitsAt;
    }

    private final Ensemble cluster;
    private final Map<String, Plan> byKey = new HashMap<>();
    private final Map<RunId, Progress> parents = new LinkedHashMap<>();

    Scripts(Ensemble cluster) {
        this.cluster = cluster;
    }

    /** It does without the test server's checks, which read every job. */
    long submit(Caller caller, Plan plan) {
        Future<Long> job = qsub(caller, plan).poll();
        assertThat(job.cause()).isNull();
        return job.result();
    }

    Qsub qsub(Caller caller, Plan plan) {
        Map<String, String> attributes = Build.pairs(plan.attributes());
        if (caller.run() != null) {
            attributes.put("parent", JobIds.brief(caller.run().job()));
        }
        String key = "key" + byKey.size();
        byKey.put(key, plan);
        return new Qsub(
                cluster,
                new Submit(
                        caller,
                        Submission.verbatim(plan.script(), null, null, attributes, Build.pairs(plan.resources()), null),
                        key));
    }

    Optional<Plan> planOf(long job) {
        return cluster.server.store.payload(job).map(Payload::idempotencyKey).map(byKey::get);
    }

    OpenWait await(RunId run, Set<Long> named, String key) {
        OpenWait wait = new OpenWait(run, named, key);
        cluster.head()
                .waits
                .begin(
                        wait,
                        ids -> Future.succeededFuture(
                                ids.stream().collect(Collectors.toMap(id -> id, cluster.server::job))));
        return wait;
    }

    void play(int seconds) {
        for (int i = 0; i < seconds; i++) {
            cluster.settle();
            act();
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

    /** Each parent that is running goes on as far as it can. The wait of one that was killed is given up. */
    void act() {
        Set<RunId> gone = new LinkedHashSet<>(parents.keySet());
        for (FakeHost host : cluster.hosts()) {
            for (Launch launch : host.shepherds.scripts()) {
                gone.remove(launch.run());
                planOf(launch.run().job())
                        .filter(plan -> !plan.children().isEmpty())
                        .flatMap(plan -> act(launch, plan))
                        .ifPresent(status -> host.exit(launch.run(), status));
            }
        }
        gone.stream()
                .map(parents::remove)
                .filter(parent -> parent.wait != null)
                .forEach(parent -> parent.waitsAt.waits.abandon(parent.wait));
    }

    /** Gives the exit status, once the script is over. */
    private Optional<Integer> act(Launch launch, Plan plan) {
        Progress parent = parents.computeIfAbsent(launch.run(), run -> new Progress());
        for (; parent.submitted < plan.children().size(); parent.submitted++, parent.qsub = null) {
            if (parent.qsub == null) {
                parent.qsub = qsub(
                        TestServer.user(launch.spec().owner().user()).inside(launch.run()),
                        plan.children().get(parent.submitted));
            }
            Future<Long> child = parent.qsub.poll();
            if (!child.succeeded()) {
                return child.failed() ? Optional.of(REFUSED) : Optional.empty();
            }
        }
        if (parent.wait != null && parent.waitsAt == cluster.head()) {
            Future<Optional<Set<Long>>> answer = parent.wait.answer();
            if (!answer.isComplete()) {
                return Optional.empty();
            } else if (answer.succeeded() && answer.result().isPresent()) {
                return answer.result().map(Set::size);
            } else if (answer.failed() && !Qsub.isWorthRepeating(answer.cause())) {
                return Optional.of(REFUSED);
            }
        } else if (parent.wait != null) {
            parent.waitsAt.waits.expire(parent.wait);
        }
        if (cluster.server.writer.isWritable()) {
            parent.waitsAt = cluster.head();
            parent.wait = await(launch.run(), null, "once");
        }
        return Optional.empty();
    }
}
