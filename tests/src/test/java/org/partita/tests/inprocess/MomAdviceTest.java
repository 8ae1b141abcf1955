package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Owner;
import org.partita.core.json.Json;
import org.partita.core.privacy.JobVisibility;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.ConfigObjectWriter;
import org.partita.tests.simulation.InProcessCluster;

/** What the server and the scheduler make of what a mom says about its config files. */
class MomAdviceTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @Test
    void anOverloadedNodeKeepsItsJobsAndTakesNoNewOnes() throws IOException {
        cluster.addPartition("p", 1);
        long running = cluster.submit("qp", "ncpus=1");
        advise(new NodeHardware.Advice("its load is high", List.of()));
        long waiting = cluster.submit("qp", "ncpus=1");
        cluster.advance(120);
        assertThat(cluster.states(running, waiting)).isEqualTo("RQ");
        assertThat(cluster.alerts()).isEmpty();
        assertThat(shown()).contains("\"state\":\"busy\"", "\"comment\":\"its load is high\"");

        advise(NodeHardware.Advice.NONE);
        assertThat(cluster.states(running, waiting)).isEqualTo("RR");
    }

    @Test
    void theCheckNamesARefusedLineUntilItIsGone() throws IOException {
        cluster.addPartition("p", 1);
        advise(new NodeHardware.Advice(null, List.of("$restrict_user is refused")));
        assertThat(cluster.checkConfig().toString()).contains("p1", "$restrict_user is refused");
        assertThat(shown()).contains("\"comment\":\"$restrict_user is refused\"");
        assertThat(cluster.states(cluster.submit("qp", "ncpus=1"))).isEqualTo("R");

        advise(NodeHardware.Advice.NONE);
        assertThat(cluster.checkConfig().toString()).doesNotContain("$restrict_user");
    }

    private String shown() throws IOException {
        StateMachineFixture server = cluster.activeServer().server;
        JobVisibility reader =
                new JobVisibility(server.view(), new Owner("alice", List.of("users"), "login"), Role.USER);
        StringWriter text = new StringWriter();
        try (JsonGenerator json = Json.MAPPER.createGenerator(text)) {
            new ConfigObjectWriter(server.writer.serverIdentity(), name -> true)
                    .write(json, reader, server.view().node("p1").orElseThrow(), false);
        }
        return text.toString();
    }

    private void advise(NodeHardware.Advice advice) {
        cluster.host("p1").advise(advice);
        cluster.advance(1);
    }
}
