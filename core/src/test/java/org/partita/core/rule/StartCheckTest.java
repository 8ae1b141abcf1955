package org.partita.core.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.TextList;

class StartCheckTest {
    private final MutableClusterState state = ModelFixtures.cluster(
            ModelFixtures.resource("lic", "long", "q"),
            ModelFixtures.resource("tokens", "long", "q"),
            ModelFixtures.resource("colors", "string_array", "h"),
            ModelFixtures.builderFrom(ModelFixtures.server())
                    .available("lic", new IntegerValue(2))
                    .build(),
            queue("small").cpus(2).build(),
            queue("own").build(),
            queue("stopped").set(Queue.STARTED, "false").build(),
            node("x0").onHost("x").build(),
            node("x1").onHost("x").build(),
            node("y").available("colors", TextList.parse("red,blue,green")).build(),
            node("tied").set(Node.QUEUE, "own").build(),
            node("far").set(Node.PARTITION, "p1").build(),
            node("off").set(Node.STATE, "offline").build(),
            node("down").build().disconnected(0));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            workq   | select=2:ncpus=2:mem=1gb       | x1 x1 | (x1:ncpus=2:mem=1048576kb)+(x1:ncpus=2:mem=1048576kb)
            workq   | select=2,place=pack            | x0 x1 | (x0:ncpus=1)+(x1:ncpus=1)
            workq   | select=2,place=vscatter:excl   | x1 y  | (x1:ncpus=1)+(y:ncpus=1)
            workq   | select=1:colors=blue           | y     | (y:ncpus=1)
            own     | ncpus=1                        | tied  | (tied:ncpus=1)
            workq   | ncpus=4                        | x0    | Not Running: Insufficient amount of resource: ncpus (R: 4 A: 3 T: 4)
            workq   | select=2:ncpus=3               | y y   | Not Running: Insufficient amount of resource: ncpus (R: 3 A: 1 T: 4)
            workq   | select=1:colors=pink           | y     | Not Running: Insufficient amount of resource: colors (pink != red,blue,green)
            workq   | lic=2                          | y     | Not Running: Insufficient amount of server resource: lic (R: 2 A: 1 T: 2)
            workq   | lic=3                          | y     | Can Never Run: Insufficient amount of server resource: lic (R: 3 A: 1 T: 2)
            small   | ncpus=2                        | y     | Not Running: Insufficient amount of queue resource: ncpus (R: 2 A: 1 T: 2)
            workq   | select=1,place=excl            | x0    | Not Running: No available resources on nodes
            workq   | select=1,place=exclhost        | x1    | Not Running: No available resources on nodes
            stopped | ncpus=1                        | y     | Not Running: Queue not started.
            own     | ncpus=1                        | y     | Not Running: Node y is not available to this job
            """)
    void besideOneRunningJob(String queue, String request, String nodes, String answer) {
        ModelFixtures.start(state, ModelFixtures.job(state, 1, "small", "lic=1"), 0, "x0");

        assertThat(answer(ModelFixtures.job(state, 2, queue, request), nodes)).isEqualTo(answer);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tied", "far", "off", "down", "nosuch"})
    void aNodeMustBeUpAndOpenToTheQueue(String node) {
        assertThat(answer(ModelFixtures.job(state, 1, "workq", ""), node))
                .isEqualTo(new Reason.NodeUnusable(node).comment());
    }

    @ParameterizedTest
    @CsvSource({"free, x0", "free, x0 x0 x0", "pack, x0 y", "scatter, x0 x1", "vscatter, y y"})
    void theNodesMustMatchTheChunksAndTheirArrangement(String place, String nodes) {
        assertThat(answer(ModelFixtures.job(state, 1, "workq", "select=2,place=" + place), nodes))
                .isEqualTo(ReasonCode.WRONG_ARRANGEMENT.reason().comment());
    }

    @Test
    void aJobCannotStartTwice() {
        Job running = ModelFixtures.start(state, ModelFixtures.job(state, 1, "workq", ""), 0, "y");

        assertThat(answer(running, "y"))
                .isEqualTo(ReasonCode.NOT_QUEUED.reason().comment());
    }

    @Test
    void chunksGetTheLowestSlotsThatAreFreeOnTheirHost() {
        ModelFixtures.start(state, ModelFixtures.job(state, 1, "workq", ""), 0, "x0");
        ModelFixtures.start(state, ModelFixtures.job(state, 2, "workq", ""), 0, "x1");
        state.apply(new Change.RemoveJob(1));

        Job job = ModelFixtures.start(
                state, ModelFixtures.job(state, 3, "workq", "select=2:ncpus=2+1"), 0, "x0", "x1", "y");

        assertThat(job.activeRun().orElseThrow().placement().execHost()).isEqualTo("x/0*2+x/2*2+y/0");
    }

    @Test
    void aTieToANodeOfAnotherPartitionDoesNotBindTheQueue() {
        state.apply(new Change.PutObject(
                node("far").set(Node.PARTITION, "p1").set(Node.QUEUE, "workq").build()));

        assertThat(answer(ModelFixtures.job(state, 1, "workq", ""), "y")).isEqualTo("(y:ncpus=1)");
    }

    @Test
    void jobsCannotOverflowTheSumOfAResourceThatHasNoLimit() {
        ModelFixtures.start(state, ModelFixtures.job(state, 1, "workq", "tokens=" + Long.MAX_VALUE), 0, "y");

        assertThat(answer(ModelFixtures.job(state, 2, "workq", "tokens=1"), "y"))
                .contains("server resource: tokens (R: 1 A: 0 ");
    }

    @Test
    void aListOffersEachOfItsStringsAndAllMustBeThere() {
        assertThat(ResourceMatcher.satisfies(TextList.parse("a,b,c"), TextList.parse("c,a")))
                .isTrue();
        assertThat(ResourceMatcher.satisfies(TextList.parse("a,b,c"), TextList.parse("c,d")))
                .isFalse();
    }

    private String answer(Job job, String nodes) {
        StartCheck.Result result = StartCheck.check(state, job, List.of(nodes.split(" ", -1)), 0);
        return result instanceof StartCheck.Fits fits
                ? fits.placement().execVnode()
                : ((StartCheck.Refused) result).reason().comment();
    }
}
