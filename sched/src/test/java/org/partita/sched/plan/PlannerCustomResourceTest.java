package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;
import static org.partita.core.fixture.ModelFixtures.server;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.fixture.ModelFixtures;
import org.partita.sched.fixture.PlannerFixture;

class PlannerCustomResourceTest {
    /** Where a resource is offered. On hosts, only the second node has it. */
    private enum Level {
        HOST("hn", "h", "select=1:r=", "rich", "resource"),
        QUEUE("q", "", "r=", "plain", "queue resource"),
        SERVER("q", "", "r=", "plain", "server resource");

        final String usedUpFlags;
        final String matchedFlags;
        final String asking;
        final String node;
        final String lack;

        Level(String usedUpFlags, String matchedFlags, String asking, String node, String noun) {
            this.usedUpFlags = usedUpFlags;
            this.matchedFlags = matchedFlags;
            this.asking = asking;
            this.node = node;
            lack = "Insufficient amount of " + noun + ": r ";
        }

        PlannerFixture offering(String type, String flags, String text) {
            PlannerFixture cluster = new PlannerFixture(node("plain"), node("rich")).defineResource("r", type, flags);
            ModelFixtures.Builder<?> owner = switch (this) {
                case HOST -> node("rich");
                case QUEUE -> queue("workq");
                case SERVER -> ModelFixtures.builderFrom(server());
            };
            return cluster.put(owner.available(
                    "r", cluster.state().catalog().require("r", "r").parse(text)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "long, 3, 2, 1, 4",
        "float, 0.3, 0.2, 0.1, 0.300001",
        "size, 3gb, 2gb, 1gb, 4gb",
        "duration, 00:03:00, 00:02:00, 00:01:00, 00:04:00"
    })
    void aNumberIsUsedUpAndGivenBackAtEveryLevel(String type, String total, String most, String rest, String tooMuch) {
        for (Level level : Level.values()) {
            PlannerFixture cluster = level.offering(type, level.usedUpFlags, total);
            UnaryOperator<String> asking = amount -> level.asking + (level == Level.HOST ? "'" + amount + "'" : amount);
            long first = cluster.submitRunning(asking.apply(most), level.node);
            long second = cluster.submit(asking.apply(most));

            assertThat(cluster.submitAndGetOutcome(asking.apply(tooMuch)))
                    .isEqualTo("Can Never Run: %s(R: %s A: %s T: %s)", level.lack, tooMuch, total, total);
            assertThat(cluster.outcome(second))
                    .isEqualTo("Not Running: %s(R: %s A: %s T: %s)", level.lack, most, rest, total);
            assertThat(cluster.submitAndGetOutcome(asking.apply(rest))).isEqualTo(level.node);
            cluster.end(first);
            assertThat(cluster.runPass()).containsExactly(second);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long         | 3        | 3    | 4     | (R: 4 A: 3 T: 3)
            float        | 2.5      | 2.25 | 2.75  | (R: 2.75 A: 2.5 T: 2.5)
            size         | 1gb      | 1mb  | 2gb   | (R: 2gb A: 1gb T: 1gb)
            duration     | 60       | 60   | 61    | (R: 00:01:01 A: 00:01:00 T: 00:01:00)
            string       | red      | red  | Red   | (Red != red)
            string_array | red,blue | blue | green | (green != red,blue)
            """)
    void anOfferThatIsNotUsedUpServesAnyNumberOfJobs(String type, String offer, String met, String unmet, String why) {
        for (Level level : Level.values()) {
            PlannerFixture cluster = level.offering(type, level.matchedFlags, offer);

            assertThat(cluster.submitAndGetOutcome(level.asking + met)).isEqualTo(level.node);
            assertThat(cluster.submitAndGetOutcome(level.asking + met)).isEqualTo(level.node);
            assertThat(cluster.submitAndGetOutcome(level.asking + unmet))
                    .isEqualTo("Can Never Run: " + level.lack + why);
        }
    }

    @Test
    void aBooleanMustBeEqual() {
        for (Level level : Level.values()) {
            assertThat(level.offering("boolean", level.matchedFlags, "true").submitAndGetOutcome(level.asking + "true"))
                    .isEqualTo(level.node);
            assertThat(level.offering("boolean", level.matchedFlags, "false")
                            .submitAndGetOutcome(level.asking + "true"))
                    .isEqualTo("Can Never Run: " + level.lack + "(True != False)");
        }
    }

    @Test
    void aBooleanThatANodeDoesNotSetIsFalse() {
        PlannerFixture cluster = Level.HOST.offering("boolean", "h", "true");

        assertThat(cluster.submitAndGetOutcome("select=1:r=false:ncpus=4")).isEqualTo("plain");
        assertThat(cluster.submitAndGetOutcome("select=1:r=false")).startsWith("Not Running");
    }

    @Test
    void whatNoQueueOrServerListsIsUnlimited() {
        assertThat(new PlannerFixture(node("a"))
                        .defineResource("lic", "long", "q")
                        .submitAndGetOutcome("lic=1000"))
                .isEqualTo("a");
    }

    @Test
    void aResourceFlaggedFIsTakenOnTheFirstNodeOnly() {
        assertThat(Level.HOST.offering("long", "hf", "1").submitAndGetOutcome("select=2:r=1:ncpus=4"))
                .isEqualTo("rich+plain");
    }

    @Test
    void theServersAmountIsSharedByAllQueues() {
        PlannerFixture cluster = Level.SERVER.offering("long", "q", "1").put(queue("other"));
        long first = cluster.submitTo("other", "r=1");
        cluster.submit("r=1");

        assertThat(cluster.runPass()).containsExactly(first);
    }

    @Test
    void aQueuesCpusAreCountedOverAllChunks() {
        PlannerFixture cluster =
                new PlannerFixture(node("a"), node("b"), queue("workq").cpus(5));
        cluster.submitRunning("select=2:ncpus=2", "a", "b");

        assertThat(cluster.submitAndGetOutcome("select=2"))
                .isEqualTo("Not Running: Insufficient amount of queue resource: ncpus (R: 2 A: 1 T: 5)");
    }
}
