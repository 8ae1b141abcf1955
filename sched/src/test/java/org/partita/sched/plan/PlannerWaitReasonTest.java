package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fixture.ModelFixtures;
import org.partita.sched.fixture.PlannerFixture;

class PlannerWaitReasonTest {
    private final PlannerFixture cluster = new PlannerFixture(node("a").cpus(8))
            .defineResource("ngpus", "long", "nh")
            .defineResource("color", "string", "h");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ncpus=4                | Not Running: Insufficient amount of resource: ncpus (R: 4 A: 2 T: 8)
            select=3               | Not Running: Insufficient amount of resource: ncpus (R: 3 A: 2 T: 8)
            mem=8gb                | Not Running: Insufficient amount of resource: mem (R: 8gb A: 7680mb T: 8gb)
            select=1,place=excl    | Not Running: No available resources on nodes
            ncpus=9                | Can Never Run: Insufficient amount of resource: ncpus (R: 9 A: 8 T: 8)
            select=3:ncpus=4       | Can Never Run: Insufficient amount of resource: ncpus (R: 12 A: 8 T: 8)
            select=1:mem=1tb       | Can Never Run: Insufficient amount of resource: mem (R: 1tb A: 8gb T: 8gb)
            select=1:ngpus=1       | Can Never Run: Insufficient amount of resource: ngpus (R: 1 A: 0 T: 0)
            select=1:color=red     | Can Never Run: Insufficient amount of resource: color (red != )
            select=1:host=nosuch   | Can Never Run: Insufficient amount of resource: host (nosuch != a)
            select=2,place=scatter | Can Never Run: Not enough total nodes available
            """)
    void besideAJobThatHoldsSixOfEightCpus(String request, String comment) {
        cluster.submitRunning("ncpus=6,mem=512mb", "a");

        assertThat(cluster.submitAndGetOutcome(request)).isEqualTo(comment);
    }

    @Test
    void whenEveryCpuIsTaken() {
        cluster.submitRunning("ncpus=8", "a");

        assertThat(cluster.submitAndGetOutcome("")).isEqualTo("Not Running: Not enough free nodes available");
    }

    @Test
    void aJobWaitsForAnOfflineNodeAndStartsWhenItReturns() {
        long job = cluster.submit("");
        cluster.plan();

        cluster.put(node("a").cpus(8).set(Node.STATE, "offline"));
        assertThat(cluster.runPass()).isEmpty();
        assertThat(cluster.outcome(job)).isEqualTo("Not Running: Not enough free nodes available");

        cluster.put(node("a").cpus(8));
        assertThat(cluster.runPass()).containsExactly(job);
    }

    @Test
    void nothingIsImpossibleWhileANodeHasYetToSayWhatItOffers() {
        cluster.put(ModelFixtures.builderFrom(Node.neverConnected("new", 0)));
        assertThat(cluster.submitAndGetOutcome("ncpus=9")).startsWith("Not Running: ");

        cluster.put(node("new"));
        assertThat(cluster.submitAndGetOutcome("ncpus=9")).startsWith("Can Never Run: ");
    }

    @Test
    void anImpossibleJobStartsOnceTheClusterHasGrown() {
        long job = cluster.submit("ncpus=9");
        assertThat(cluster.runPass()).isEmpty();

        cluster.put(node("big").cpus(9));

        assertThat(cluster.runPass()).containsExactly(job);
    }

    @Test
    void aStoppedQueue() {
        cluster.put(queue("workq").set(Queue.STARTED, "false"));

        assertThat(cluster.submitAndGetOutcome("")).isEqualTo("Not Running: Queue not started.");
    }

    @Test
    void aPartitionWithoutNodes() {
        assertThat(new PlannerFixture().submitAndGetOutcome(""))
                .isEqualTo("Not Running: Partition pbs-default has no nodes");
    }

    @Test
    void aLongListOfOffersIsCut() {
        IntStream.range(0, 20).forEach(i -> cluster.put(node("n" + i)));

        assertThat(cluster.submitAndGetOutcome("select=1:host=z")).endsWith("(z != a,n0,n1,n2,n3,n4,n5,n6,n7,n8,...)");
    }
}
