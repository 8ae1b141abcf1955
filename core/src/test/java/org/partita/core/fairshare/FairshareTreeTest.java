package org.partita.core.fairshare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.policy.FairshareTreeSpec;

class FairshareTreeTest {
    private static final FairshareTreeSpec TREE = FairshareTreeSpec.parse(List.of(
            "phys 100 root 60", "alice 101 phys 30", "bob 102 phys 10", "chem 200 root 40", "dave 201 chem 10"));

    @Test
    void theArithmeticIsThatOfPbs() {
        FairshareTree fairshareTree = new FairshareTree(TREE, 0, Map.of("alice", 1000.0, "bob", 200.0));
        FairshareNode alice = fairshareTree.of("alice");
        assertThat(Stream.of("TREEROOT", "phys", "chem", "dave")
                        .map(name -> fairshareTree.require(name).usage()))
                .containsExactly(1201.0, 1201.0, 1.0, 1.0);
        assertThat(alice.target()).isCloseTo(0.45, within(1e-9));
        assertThat(alice.treeUsage()).isCloseTo(0.958160, within(1e-6));
        assertThat(alice.factor()).isCloseTo(Math.pow(2, -0.958160 / 0.45), within(1e-6));
        assertThat(Stream.of("alice", "carol", "bob", "dave")
                        .map(fairshareTree::of)
                        .sorted(FairshareNode::compare))
                .map(FairshareNode::name)
                .containsExactly("dave", "bob", "alice", "carol");
    }

    @Test
    void strangersDivideTheUnknownGroup() {
        FairshareTree fairshareTree = new FairshareTree(TREE, 10, Map.of("carol", 11.0, "erin", 1.0));
        assertThat(fairshareTree.require("unknown").usage()).isEqualTo(12);
        assertThat(fairshareTree.of("carol").target()).isCloseTo(10.0 / 110 / 2, within(1e-9));
    }

    @Test
    void aProjectNamedLikeAGroupIsAStrangerAndPaysForItself() {
        FairshareTree fairshareTree = new FairshareTree(TREE, 10, Map.of("TREEROOT", 500.0, "phys", 100.0));
        assertThat(fairshareTree.require("phys").usage()).isEqualTo(1);
        assertThat(Stream.of("TREEROOT", "phys", "carol", "alice")
                        .map(fairshareTree::of)
                        .sorted(FairshareNode::compare))
                .map(FairshareNode::name)
                .containsExactly("alice", "carol", "phys", "TREEROOT");
    }
}
