package org.partita.server.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LayoutTest {
    @Test
    void theDefaultIsOneNodeThatSizesItself() {
        assertThat(Layout.DEFAULT.nodes("box"))
                .singleElement()
                .extracting(LocalNode::momArguments)
                .isEqualTo(List.of("--name", "box"));
    }

    @Test
    void optionsThatAreLeftOutKeepTheirValues() {
        Layout layout =
                Layout.DEFAULT.with(new Layout(1, 4, "8gb", List.of())).with(new Layout(2, null, null, List.of()));

        assertThat(layout.nodes("box"))
                .containsExactly(new LocalNode("node1", 4, "8gb"), new LocalNode("node2", 4, "8gb"));
    }

    @Test
    void theDemoAddsItsNodesOnce() {
        Layout layout = Layout.DEFAULT.with(DemoPartition.layout()).with(DemoPartition.layout());

        assertThat(layout.nodes("box")).extracting(LocalNode::name).containsExactly("box", "quick1", "bulk1", "bulk2");
    }
}
