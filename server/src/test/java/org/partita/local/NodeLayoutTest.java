package org.partita.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NodeLayoutTest {
    @Test
    void theDefaultIsOneNodeThatSizesItself() {
        assertThat(NodeLayout.DEFAULT.nodes("box"))
                .singleElement()
                .extracting(LocalNode::momArguments)
                .isEqualTo(List.of("--name", "box"));
    }

    @Test
    void optionsThatAreLeftOutKeepTheirValues() {
        NodeLayout layout = NodeLayout.DEFAULT
                .overriddenBy(new NodeLayout(1, 4, "8gb", List.of()))
                .overriddenBy(new NodeLayout(2, null, null, List.of()));

        assertThat(layout.nodes("box"))
                .containsExactly(new LocalNode("node1", 4, "8gb"), new LocalNode("node2", 4, "8gb"));
    }

    @Test
    void theDemoAddsItsNodesOnce() {
        NodeLayout layout =
                NodeLayout.DEFAULT.overriddenBy(DemoPartition.layout()).overriddenBy(DemoPartition.layout());

        assertThat(layout.nodes("box")).extracting(LocalNode::name).containsExactly("box", "quick1", "bulk1", "bulk2");
    }
}
