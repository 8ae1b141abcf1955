package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.Build.node;
import static org.partita.core.fixture.Build.queue;
import static org.partita.core.fixture.Build.server;

import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.fixture.Build;
import org.partita.sched.fixture.Cluster;

class CustomResourceTest {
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

        Cluster offering(String type, String flags, String text) {
            Cluster cluster = new Cluster(node("plain"), node("rich")).define("r", type, flags);
            Build.Builder<?> owner = switch (this) {
                case HOST -> node("rich");
                case QUEUE -> queue("workq");
                case SERVER -> Build.change(server());
            };
            return cluster.put(owner.offers(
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
            Cluster cluster = level.offering(type, level.usedUpFlags, total);
            UnaryOperator<String> asking = amount -> level.asking + (level == Level.HOST ? "'" + amount + "'" : amount);
            long first = cluster.running(asking.apply(most), level.node);
            long second = cluster.submit(asking.apply(most));

            assertThat(cluster.outcomeOf(asking.apply(tooMuch)))
                    .isEqualTo("Can Never Run: %s(R: %s A: %s T: %s)", level.lack, tooMuch, total, total);
            assertThat(cluster.outcome(second))
                    .isEqualTo("Not Running: %s(R: %s A: %s T: %s)", level.lack, most, rest, total);
            assertThat(cluster.outcomeOf(asking.apply(rest))).isEqualTo(level.node);
            cluster.end(first);
            assertThat(cluster.pass()).containsExactly(second);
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
            Cluster cluster = level.offering(type, level.matchedFlags, offer);

            assertThat(cluster.outcomeOf(level.asking + met)).isEqualTo(level.node);
            assertThat(cluster.outcomeOf(level.asking + met)).isEqualTo(level.node);
            assertThat(cluster.outcomeOf(level.asking + unmet)).isEqualTo("Can Never Run: " + level.lack + why);
        }
    }

    @Test
    void aBooleanMustBeEqual() {
        for (Level level : Level.values()) {
            assertThat(level.offering("boolean", level.matchedFlags, "true").outcomeOf(level.asking + "true"))
                    .isEqualTo(level.node);
            assertThat(level.offering("boolean", level.matchedFlags, "false").outcomeOf(level.asking + "true"))
                    .isEqualTo("Can Never Run: " + level.lack + "(True != False)");
        }
    }

    @Test
    void aBooleanThatANodeDoesNotSetIsFalse() {
        Cluster cluster = Level.HOST.offering("boolean", "h", "true");

        assertThat(cluster.outcomeOf("select=1:r=false:ncpus=4")).isEqualTo("plain");
        assertThat(cluster.outcomeOf("select=1:r=false")).startsWith("Not Running");
    }

    @Test
    void whatNoQueueOrServerListsIsUnlimited() {
        assertThat(new Cluster(node("a")).define("lic", "long", "q").outcomeOf("lic=1000"))
                .isEqualTo("a");
    }

    @Test
    void aResourceFlaggedFIsTakenOnTheFirstNodeOnly() {
        assertThat(Level.HOST.offering("long", "hf", "1").outcomeOf("select=2:r=1:ncpus=4"))
                .isEqualTo("rich+plain");
    }

    @Test
    void theServersAmountIsSharedByAllQueues() {
        Cluster cluster = Level.SERVER.offering("long", "q", "1").put(queue("other"));
        long first = cluster.submitTo("other", "r=1");
        cluster.submit("r=1");

        assertThat(cluster.pass()).containsExactly(first);
    }

    @Test
    void aQueuesCpusAreCountedOverAllChunks() {
        Cluster cluster = new Cluster(node("a"), node("b"), queue("workq").cpus(5));
        cluster.running("select=2:ncpus=2", "a", "b");

        assertThat(cluster.outcomeOf("select=2"))
                .isEqualTo("Not Running: Insufficient amount of queue resource: ncpus (R: 2 A: 1 T: 5)");
    }
}
