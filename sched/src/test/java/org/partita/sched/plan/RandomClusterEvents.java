package org.partita.sched.plan;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.limit.LimitKind;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Text;
import org.partita.sched.fixture.PlannerFixture;

/** Applies random events of every kind to a small cluster, in an order that a seed decides. */
final class RandomClusterEvents {
    private final Random random;
    private final PlannerFixture cluster = new PlannerFixture()
            .defineResource("ngpus", "long", "hn")
            .defineResource("head", "long", "hf")
            .defineResource("fast", "boolean", "h")
            .defineResource("rack", "string", "h")
            .defineResource("lic", "long", "q");

    private boolean shrinking;

    RandomClusterEvents(long seed) {
        random = new Random(seed);
        cluster.setBackfillDepth(oneOf(1, 1, 2, 3));
        IntStream.range(0, oneOf(1, 2, 3, 4, 4)).forEach(i -> putNode("n" + i));
        putQueue("other");
        putServer();
    }

    /** Chooses an order of jobs and a way of backfilling, and lets some jobs shrink to fit. */
    void varyPolicy() {
        shrinking = true;
        cluster.set(PolicyAttributes.POLICY, oneOf("standard", "responsive"))
                .set(PolicyAttributes.RESPONSIVE_MAX_WAIT, "40")
                .set(PolicyAttributes.BACKFILL_ORDER, oneOf("priority", "shortest"))
                .set(PolicyAttributes.FAIR_SHARE, oneOf("false", "false", "true"))
                .set(PolicyAttributes.ROUND_ROBIN, oneOf("false", "false", "true"))
                .set(PolicyAttributes.JOB_SORT_FORMULA, oneOf("0", "0", "ncpus * eligible_time"))
                .set(PolicyAttributes.NODE_SORT_KEY, oneOf("sort_priority HIGH", "ncpus LOW unused"));
    }

    /** Makes every queue whose Priority is above 0 an express queue. */
    void allowPreemption() {
        cluster.set(PolicyAttributes.PREEMPT_QUEUE_PRIO, "1")
                .set(PolicyAttributes.PREEMPT_ORDER, oneOf("S", "S", "R", "D"))
                .set(
                        PolicyAttributes.PREEMPT_PRIO,
                        oneOf("express_queue, normal_jobs", "express_queue, normal_jobs, fairshare"));
    }

    PlannerFixture cluster() {
        return cluster;
    }

    /** Applies a few events, as might happen between two passes. */
    void applyRandomEvents() {
        cluster.advance(oneOf(0, 0, 5, 10, 25));
        IntStream.range(0, random.nextInt(4)).forEach(i -> submit());
        List.copyOf(cluster.state().jobs()).forEach(this::maybeChange);
        switch (random.nextInt(16)) {
            case 0, 1, 2 -> changeState(oneOf(cluster.state().nodes().toArray(Node[]::new)));
            case 3 -> putNode("n" + random.nextInt(4));
            case 4 -> putQueue(oneOf("workq", "other", "other"));
            case 5 -> putServer();
            default -> {}
        }
    }

    void submit() {
        String select = oneOf(1, 1, 2, 3) + chunk();
        if (random.nextInt(3) == 0) {
            select = oneOf(1, 2) + chunk() + "+1" + chunk();
        }
        String place = oneOf("free", "free", "free", "pack", "scatter", "vscatter")
                + oneOf("", "", "", "", ":excl", ":exclhost", ":shared", ":group=rack");
        String walltime = random.nextInt(12) == 0 ? "" : ",walltime=" + oneOf(0, 5, 10, 20, 30, 50, 100);
        if (shrinking && random.nextBoolean()) {
            walltime = ",min_walltime=" + oneOf(1, 1, 5) + ",max_walltime=" + oneOf(100, 1000);
        }
        String request = "select=" + select + ",place=" + place + walltime + oneOf("", "", "", "", ",lic=1", ",lic=2");
        String queue = oneOf("workq", "workq", "other");
        String user = oneOf("alice", "alice", "bob");
        IntStream.range(0, oneOf(1, 1, 1, 3)).forEach(i -> cluster.submitAs(user, queue, request));
    }

    private String chunk() {
        return ":ncpus=" + oneOf(0, 1, 1, 1, 2, 2, 3)
                + oneOf(
                        "",
                        "",
                        "",
                        "",
                        "",
                        "",
                        ":mem=3gb",
                        ":mem=5gb",
                        ":ngpus=1",
                        ":head=1",
                        ":fast=true",
                        ":host=h0");
    }

    private void maybeChange(Job job) {
        int roll = random.nextInt(24);
        if (roll < 5) {
            cluster.end(job.id());
        } else if (roll == 5 && job.isPending()) {
            cluster.apply(new Change.PutJob(job.withHolds(job.holds().isEmpty() ? Holds.USER : Holds.NONE, 0)));
        } else if (roll < 7 && job.state() instanceof JobState.Running running) {
            Job changed = roll == 5
                    ? job.withPendingState(0)
                    : job.withState(new JobState.Exiting(running.run(), "root", false), 0);
            cluster.apply(new Change.PutJob(changed));
        }
    }

    private void changeState(Node node) {
        Node free = node.connected(node.hardware(), 0).with(node.settings().without(Node.STATE));
        Node out = oneOf(node.disconnected(0), node.with(node.settings().with(Node.STATE, Node.OFFLINE)));
        cluster.apply(new Change.PutObject(node.acceptsJobs() ? out : free));
    }

    private void putNode(String name) {
        ModelFixtures.Builder<Node> node = ModelFixtures.node(name)
                .onHost(cluster.state().node(name).map(Node::host).orElse("h" + random.nextInt(4)))
                .cpus(oneOf(2, 3, 4, 4, 6))
                .available("ngpus", new IntegerValue(random.nextInt(3)))
                .available("head", new IntegerValue(random.nextInt(3)))
                .available("fast", new BooleanValue(random.nextBoolean()))
                .set(Node.PRIORITY, oneOf("0", "0", "1"));
        if (random.nextInt(6) == 0) {
            node.set(Node.SHARING, oneOf(Node.Sharing.values()).text());
        }
        if (random.nextInt(10) == 0) {
            node.set(Node.ACL_USERS, "alice");
        }
        node.available("rack", new Text(oneOf("r1", "r2")));
        cluster.put(random.nextInt(12) == 0 ? node.set(Node.QUEUE, "other") : node);
    }

    private void putQueue(String name) {
        ModelFixtures.Builder<Queue> queue = ModelFixtures.queue(name)
                .set(Queue.PRIORITY, oneOf("-1", "0", "1"))
                .set(Queue.STARTED, random.nextInt(8) == 0 ? "false" : "true");
        if (random.nextInt(4) == 0) {
            queue.limit(LimitKind.RUN.resourcesAttribute(), "ncpus", oneOf("[u:PBS_GENERIC=4]", "[g:users=6]"));
        }
        cluster.put(random.nextInt(3) == 0 ? queue.cpus(oneOf(3, 6)) : queue);
    }

    private void putServer() {
        ModelFixtures.Builder<Server> server =
                ModelFixtures.builderFrom(ModelFixtures.server()).available("lic", new IntegerValue(oneOf(1, 2, 3)));
        cluster.put(
                random.nextInt(3) == 0
                        ? server.set(
                                LimitKind.RUN.jobsAttribute(), oneOf("[u:PBS_GENERIC=2]", "[u:bob=1],[o:PBS_ALL=3]"))
                        : server);
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
