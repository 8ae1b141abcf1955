package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.AlertKind;
import org.partita.tests.simulation.InProcessCluster;

/** Checks that a node offers only the GPUs that it has, and that missing GPUs are reported. */
class MissingGpuTest {
    private static final String ONE = "select=1:ncpus=1:ngpus=1";

    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void twoCards() {
        cluster.addPartition("p", 1);
        find(2);
    }

    @Test
    void anImportedCountAboveWhatTheMomFoundGivesNoMore() {
        assertThat(missing()).isEmpty();
        cluster.qmgr("set node p1 resources_available.ngpus=4");
        assertThat(cluster.states(cluster.submit("qp", ONE), cluster.submit("qp", ONE), cluster.submit("qp", ONE)))
                .isEqualTo("RRQ");
        assertThat(missing()).containsExactly("its mom finds 2 of 4");
    }

    @Test
    void aLostCardIsRememberedThroughRestartsUntilItIsBack() {
        long running = cluster.submit("qp", ONE);
        find(1);
        long waiting = cluster.submit("qp", ONE);
        cluster.host("p1").crash();
        cluster.restartServer();
        assertThat(missing()).containsExactly("its mom finds 1 of 2");
        assertThat(cluster.states(running, waiting)).isEqualTo("RQ");
        find(2);
        assertThat(missing()).isEmpty();
        assertThat(cluster.states(running, waiting)).isEqualTo("RR");
    }

    @Test
    void aNodeThatHasLostAllItsCardsOffersNoneWhateverIsSet() {
        cluster.qmgr("set node p1 resources_available.ngpus=2");
        find(0);
        assertThat(cluster.states(cluster.submit("qp", ONE))).isEqualTo("Q");
        assertThat(missing()).containsExactly("its mom finds 0 of 2");
        cluster.qmgr("set node p1 resources_available.ngpus=0");
        assertThat(missing()).isEmpty();
    }

    private void find(int gpus) {
        cluster.host("p1").setDetectedGpus(gpus);
        cluster.advance(1);
    }

    private List<String> missing() {
        cluster.advance(40);
        return cluster.alerts().stream()
                .filter(alert -> alert.kind() == AlertKind.GPUS_MISSING)
                .flatMap(alert -> alert.cases().stream().map(each -> each.detail()))
                .toList();
    }
}
