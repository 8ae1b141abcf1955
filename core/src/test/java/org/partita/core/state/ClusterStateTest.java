package org.partita.core.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.ResourceUsage;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.rule.StartCheck;

class ClusterStateTest {
    private static final List<String> NODES = List.of("a", "b", "c");

    @Property(seed = "1", tries = 100)
    void theRunningSumsAlwaysEqualAFreshCount(@ForAll long seed) {
        Random random = new Random(seed);
        MutableClusterState state = ModelFixtures.cluster(
                ModelFixtures.queue("other").build(),
                node("a").onHost("x").build(),
                node("b").onHost("x").build(),
                node("c").build());
        for (int step = 0; step < 60; step++) {
            long id = random.nextInt(8);
            state.job(id).ifPresentOrElse(job -> move(state, job, random), () -> {
                String request = "select=2:mem=%dmb,place=%s"
                        .formatted(
                                random.nextInt(2000),
                                List.of("free", "free", "excl", "exclhost").get(random.nextInt(4)));
                state.apply(new Change.PutJob(
                        ModelFixtures.job(state, id, random.nextBoolean() ? "workq" : "other", request)));
            });
            NODES.forEach(node -> assertLoadIsRight(state, node));
            assertTallyIsRight(state.serverTotals(), List.copyOf(state.jobs()));
            assertTallyIsRight(
                    state.queueTotals("other"),
                    state.jobs().stream()
                            .filter(job -> job.queue().equals("other"))
                            .toList());
            assertThat(state.jobsDue(50))
                    .containsExactlyInAnyOrderElementsOf(state.jobs().stream()
                            .filter(job -> job.state() instanceof JobState.Waiting waiting && waiting.until() <= 50)
                            .toList());
        }
    }

    @Test
    void aFinishedJobLeavesAndTheRestAreListedInOrder() {
        MutableClusterState state = ModelFixtures.cluster();
        LongStream.of(4, 2, 3, 1)
                .forEach(id -> state.apply(new Change.PutJob(ModelFixtures.job(state, id, "workq", ""))));

        JobState finished = new JobState.Finished(null, new JobOutcome(0, null, ResourceUsage.NONE, "root"));
        state.apply(new Change.PutJob(state.job(3).orElseThrow().withState(finished, 0)));

        assertThat(state.jobsAfter(1)).extracting(Job::id).containsExactly(2L, 4L);
    }

    @Test
    void partitionsAndTiesFollowTheirNodes() {
        MutableClusterState state = ModelFixtures.cluster(
                node("a").set(Node.PARTITION, "p1").set(Node.QUEUE, "workq").build(),
                node("b").build(),
                ModelFixtures.sched("s1").set(Sched.PARTITIONS, "p1,p2").build());
        assertThat(state.schedOf("p2").map(Sched::name)).contains("s1");
        assertThat(state.schedOf("p3")).isEmpty();
        assertThat(List.of(state.hasNodes("p1"), state.hasTiedNodes("workq"))).containsOnly(true);

        state.apply(new Change.PutObject(node("a").build()));

        assertThat(List.of(state.hasNodes("p1"), state.hasTiedNodes("workq"))).containsOnly(false);
        assertThat(state.nodes())
                .extracting(Node::name)
                .as("the order of creation")
                .containsExactly("a", "b");
    }

    @Test
    void theCatalogFollowsTheResources() {
        MutableClusterState state = ModelFixtures.cluster(ModelFixtures.resource("nGpus", "long", "nh"));
        assertThat(state.catalog().find("NGPUS")).contains(new ResourceDef("nGpus", ResourceType.LONG, "hn"));

        state.apply(new Change.RemoveObject(ObjectKind.RESOURCE, "nGpus"));

        assertThat(state.catalog().find("nGpus")).isEmpty();
    }

    private static void move(MutableClusterState state, Job job, Random random) {
        List<String> nodes = List.of(NODES.get(random.nextInt(3)), NODES.get(random.nextInt(3)));
        if (StartCheck.check(state, job, nodes, 0) instanceof StartCheck.Fits) {
            ModelFixtures.start(state, job, 0, nodes.toArray(String[]::new));
            return;
        }
        state.apply(
                switch (random.nextInt(3)) {
                    case 0 -> new Change.RemoveJob(job.id());
                    case 1 -> new Change.PutJob(job.withPendingState(0));
                    default ->
                        new Change.PutJob(job.withState(
                                job.activeRun()
                                        .<JobState>map(run -> new JobState.Exiting(run, "root", false))
                                        .orElse(new JobState.Waiting(random.nextInt(100))),
                                0));
                });
    }

    private static void assertLoadIsRight(MutableClusterState state, String node) {
        List<Job> jobs = state.jobs().stream()
                .filter(job -> partsOn(job, node).findAny().isPresent())
                .toList();
        List<Placement.Part> parts =
                jobs.stream().flatMap(job -> partsOn(job, node)).toList();
        NodeLoad load = state.nodeLoad(node);
        assertThat(state.jobsOn(node)).isEqualTo(jobs);
        assertThat(load.assigned().amount("mem"))
                .isEqualTo(parts.stream()
                        .mapToLong(part -> part.taken().amount("mem"))
                        .sum());
        assertThat(load.isExclusive())
                .isEqualTo(parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE));
    }

    private static void assertTallyIsRight(JobTotals jobTotals, List<Job> jobs) {
        assertThat(jobTotals.total()).isEqualTo(jobs.size());
        "QWRE"
                .chars()
                .forEach(letter -> assertThat(jobTotals.inState((char) letter))
                        .isEqualTo(jobs.stream()
                                .filter(job -> job.state().letter() == letter)
                                .count()));
        assertThat(jobTotals.assigned().amount("ncpus"))
                .isEqualTo(2 * jobs.stream().filter(job -> !job.isPending()).count());
    }

    private static Stream<Placement.Part> partsOn(Job job, String node) {
        return job.activeRun().stream()
                .flatMap(run -> run.placement().parts().stream())
                .filter(part -> part.node().equals(node));
    }
}
