package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.fixture.ModelFixtures.node;
import static org.partita.core.fixture.ModelFixtures.queue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.Change;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.sched.fixture.PlannerFixture;

/** Nodes a, b and c are in one rack, d and e in another, and f in none. Each has 4 CPUs. */
class PlannerNodeSelectionTest {
    private final PlannerFixture cluster = new PlannerFixture()
            .defineResource("rack", "string", "h")
            .put(in("big", "a"), in("big", "b"), in("big", "c"), in("small", "d"), in("small", "e"), node("f"));

    @Test
    void aJobTakesTheSmallestSetThatHasRoomAndWaitsRatherThanSpan() {
        groupByRack();
        assertThat(cluster.submitAndGetOutcome("select=2:ncpus=4")).isEqualTo("d+e");
        assertThat(cluster.submitAndGetOutcome("select=2:ncpus=4")).isEqualTo("a+b");
        assertThat(cluster.submitAndGetOutcome("select=2:ncpus=4"))
                .isEqualTo("Not Running: No placement set has enough free resources");
    }

    @Test
    void aJobLargerThanAnySetSpansUnlessThatIsForbidden() {
        groupByRack().set(PolicyAttributes.DO_NOT_SPAN_PSETS, "true");
        assertThat(cluster.submitAndGetOutcome("select=4:ncpus=4"))
                .startsWith("Can Never Run: can't fit in the largest placement set");
        assertThat(cluster.set(PolicyAttributes.DO_NOT_SPAN_PSETS, "false").runPass())
                .hasSize(1);
    }

    @Test
    void nodesWithoutAValueFormASetUnlessOnlyExplicitOnesCount() {
        assertThat(groupByRack().submitAndGetOutcome("ncpus=1")).isEqualTo("f");
        assertThat(cluster.set(PolicyAttributes.ONLY_EXPLICIT_PSETS, "true").submitAndGetOutcome("ncpus=1"))
                .isEqualTo("d");
    }

    @Test
    void aJobsOwnGroupNeedsNoSettingAndIsBookedWithinOneSet() {
        cluster.submitRunning("ncpus=4,walltime=100", "a");
        cluster.submitRunning("ncpus=4,walltime=50", "d");
        cluster.submit("select=3:ncpus=4,place=group=rack");
        cluster.runPass();
        assertThat(cluster.topJob().startsAt()).isEqualTo(PlannerFixture.START + 100);
        assertThat(cluster.submitAndGetOutcome("select=4:ncpus=4,place=group=rack"))
                .startsWith("Can Never Run");
    }

    @Test
    void nodesCanBeSortedByWhatTheyOfferOrByWhatIsInUse() {
        cluster.put(node("f").cpus(6)).set(PolicyAttributes.NODE_SORT_KEY, "ncpus HIGH");
        assertThat(cluster.submitAndGetOutcome("ncpus=3")).isEqualTo("f");
        cluster.set(PolicyAttributes.NODE_SORT_KEY, "ncpus HIGH unused");
        assertThat(List.of(cluster.submitAndGetOutcome(""), cluster.submitAndGetOutcome("ncpus=2")))
                .containsExactly("a", "b");
        assertThat(cluster.set(PolicyAttributes.NODE_SORT_KEY, "ncpus LOW unused")
                        .submitAndGetOutcome(""))
                .isEqualTo("b");
    }

    @Test
    void oneRuleKeepsEveryNodeWithAValueForSomeUsers() {
        Settings rule = Settings.NONE
                .with(AccessRule.NODES_WITH, Resources.NONE.with("rack", new Text("big")))
                .with(AccessRule.USERS, "bob");
        cluster.apply(new Change.PutObject(new AccessRule("bobs", rule)));
        cluster.put(in("small", "d").set(Node.ACL_GROUPS, "staff"), in("big", "later"));
        assertThat(cluster.submitAndGetOutcome("")).isEqualTo("e");
        assertThat(cluster.submitAndGetOutcome("select=1:host=later"))
                .isEqualTo("Can Never Run: The nodes that could run it are kept for other users, groups or projects");
        long bobs = cluster.submitAs("bob", "workq", "");
        cluster.runPass();
        assertThat(cluster.outcome(bobs)).isEqualTo("a");
    }

    @Test
    void aResourcesListLeavesTheOthersUnscheduled() {
        assertThat(cluster.submitAndGetOutcome("select=1:rack=none")).startsWith("Can Never Run");
        assertThat(cluster.set(PolicyAttributes.RESOURCES, "ncpus, mem").runPass())
                .hasSize(1);
    }

    private PlannerFixture groupByRack() {
        return cluster.setServer(Server.NODE_GROUP_ENABLE, "true")
                .put(queue("workq").set(Queue.NODE_GROUP_KEY, "rack"));
    }

    private static ModelFixtures.Builder<Node> in(String rack, String name) {
        return node(name).available("rack", new Text(rack));
    }
}
