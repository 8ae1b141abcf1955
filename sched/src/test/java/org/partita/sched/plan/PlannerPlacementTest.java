package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.Node;
import org.partita.core.state.Change;
import org.partita.sched.fixture.PlannerFixture;

class PlannerPlacementTest {
    /** Host x has two nodes and host y has one, each with 4 CPUs. */
    private final PlannerFixture cluster =
            new PlannerFixture(node("x0").onHost("x"), node("x1").onHost("x"), node("y"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select=3:ncpus=2                       | x0+x0+x1
            select=3:ncpus=4,place=free            | x0+x1+y
            select=2:ncpus=4,place=pack            | x0+x1
            select=2,place=scatter                 | x0+y
            select=3,place=vscatter                | x0+x1+y
            select=2:ncpus=2,place=excl            | x0+x0
            select=2,place=scatter:exclhost        | x0+y
            select=1:host=y+1:vnode=x1             | y+x1
            select=2:ncpus=1:mem=5gb               | x0+x1
            select=1:ncpus=1:mpiprocs=64           | x0
            nodes=2:ppn=4                          | x0+y
            nodes=y:ppn=2                          | y
            ncpus=4,mem=8gb                        | x0
            select=3:ncpus=4,place=pack            | Can Never Run: Insufficient amount of resource: ncpus (R: 12 A: 8 T: 8)
            select=3,place=scatter                 | Can Never Run: Not enough total nodes available
            select=4,place=vscatter                | Can Never Run: Not enough total nodes available
            select=4:ncpus=3                       | Can Never Run: Not enough total nodes available
            ncpus=5                                | Can Never Run: Insufficient amount of resource: ncpus (R: 5 A: 4 T: 4)
            """)
    void onAnIdleCluster(String request, String outcome) {
        assertThat(cluster.submitAndGetOutcome(request)).isEqualTo(outcome);
    }

    @ParameterizedTest
    @CsvSource({
        "free, free, x0", "shared, shared, x0", "free, excl, x1", "free, exclhost, y",
        "excl, shared, x1", "excl, excl, x1", "excl, exclhost, y", "exclhost, free, y"
    })
    void aSecondJobKeepsTheDistanceThatEitherAsksFor(String firstPlace, String secondPlace, String node) {
        long first = cluster.submit("select=1,place=" + firstPlace);

        assertThat(cluster.submitAndGetOutcome("select=1,place=" + secondPlace)).isEqualTo(node);
        assertThat(cluster.outcome(first)).isEqualTo("x0");
    }

    @ParameterizedTest
    @CsvSource({
        "default_excl, free, x1",
        "default_excl, shared, x0",
        "default_exclhost, free, y",
        "default_exclhost, excl, x1",
        "force_excl, shared, x1",
        "force_exclhost, shared, y",
        "ignore_excl, exclhost, x0"
    })
    void aNodesSharingAndTheJobsPlaceDecideTogether(String sharing, String place, String secondNode) {
        cluster.put(node("x0").onHost("x").set(Node.SHARING, sharing));
        cluster.submit("select=1,place=" + place);

        assertThat(cluster.submitAndGetOutcome("select=1,place=shared")).isEqualTo(secondNode);
    }

    @Test
    void packMovesOnToAHostThatTakesEveryChunk() {
        cluster.submitRunning("select=2:ncpus=3", "x0", "x1");

        assertThat(cluster.submitAndGetOutcome("select=3,place=pack")).isEqualTo("y+y+y");
    }

    @Test
    void aMixedSelectIsPackedEvenWhereFirstFitFails() {
        PlannerFixture tight = new PlannerFixture(node("a").cpus(7), node("b").cpus(7));

        assertThat(tight.submitAndGetOutcome("select=2:ncpus=3+4:ncpus=2")).isEqualTo("a+b+a+a+b+b");
    }

    @Test
    void aPuzzleTooLargeToSolveIsNotCalledImpossible() {
        PlannerFixture large = new PlannerFixture();
        IntStream.range(0, 40).forEach(i -> large.put(node("n" + i).cpus(7)));

        assertThat(large.submitAndGetOutcome("select=40:ncpus=3+80:ncpus=2")).startsWith("Not Running: ");
    }

    @Test
    void nodesOfHigherPriorityAreFilledFirst() {
        cluster.put(node("y").set(Node.PRIORITY, "5"), node("x0").onHost("x").set(Node.PRIORITY, "-1"));

        assertThat(cluster.submitAndGetOutcome("select=3:ncpus=4")).isEqualTo("y+x1+x0");
    }

    @Test
    void aQueueWithNodesOfItsOwnUsesThemAloneAndNoOthers() {
        cluster.put(queue("own"), node("x0").onHost("x").set(Node.QUEUE, "own"));
        long common = cluster.submit("ncpus=4");
        long first = cluster.submitTo("own", "ncpus=4");
        cluster.submitTo("own", "ncpus=4");

        assertThat(cluster.runPass()).containsExactly(common, first);
        assertThat(cluster.outcome(common)).isEqualTo("x1");
        assertThat(cluster.outcome(first)).isEqualTo("x0");
    }

    @Test
    void aTiedNodeThatItsSchedulerCannotSeeDoesNotStrandAQueue() {
        cluster.state()
                .apply(new Change.PutObject(node("far")
                        .set(Node.PARTITION, "p1")
                        .set(Node.QUEUE, "workq")
                        .build()));

        assertThat(cluster.submitAndGetOutcome("")).isEqualTo("x0");
    }

    @Test
    void aNodeWhoseOfferWasLoweredUnderItsJobsTakesOnlyWhatIsLeft() {
        cluster.submitRunning("ncpus=4", "x0");
        cluster.put(node("x0").onHost("x").cpus(2));

        assertThat(cluster.submitAndGetOutcome("ncpus=1")).isEqualTo("x1");
        assertThat(cluster.submitAndGetOutcome("ncpus=0,mem=1gb")).isEqualTo("x0");
    }
}
