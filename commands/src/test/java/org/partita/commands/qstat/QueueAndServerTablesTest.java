package org.partita.commands.qstat;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.cluster.ObjectKind;

class QueueAndServerTablesTest {
    private final FakeApiServer server = new FakeApiServer();

    @BeforeEach
    void describeTheCluster() {
        String counts =
                "'total_jobs':9,'state_count':'Transit:0 Queued:1 Held:2 Waiting:1 Running:3 Exiting:2 Begun:0 '";
        SampleResponses.withObjects(
                server, ObjectKind.SERVER, "{'name':'pbshost','server_state':'Active'," + counts + "}");
        SampleResponses.withObjects(
                server,
                ObjectKind.QUEUE,
                "{'name':'workq','queue_type':'Execution'," + counts + ",'enabled':true,'started':true}",
                "{'name':'router','queue_type':'Route','total_jobs':0,'resources_max':{'mem':'4gb','walltime':'24:00:00'},'route_destinations':['a','b'],'enabled':true}");
    }

    private CommandResult qstat(String... words) {
        return new FakeInvocation().run(new Qstat(), server, words);
    }

    @Test
    void queues() {
        assertThat(qstat("-Q").out()).isEqualTo("""
                Queue              Max   Tot Ena Str   Que   Run   Hld   Wat   Trn   Ext Type
                ---------------- ----- ----- --- --- ----- ----- ----- ----- ----- ----- ----
                workq                0     9 yes yes     1     3     2     1     0     2 Exe*
                router               0     0 yes  no     0     0     0     0     0     0 Rou*
                """);
        assertThat(qstat("-Qw").out()).contains(" Execution\n");
    }

    @Test
    void limits() {
        assertThat(qstat("-q").out()).isEqualTo("""

                server: pbshost

                Queue            Memory CPU Time Walltime Node   Run   Que   Lm  State
                ---------------- ------ -------- -------- ---- ----- ----- ----  -----
                workq              --      --       --     --      3     4   --   E R
                router              4gb    --    24:00:00  --      0     0   --   E S
                                                               ----- -----
                                                                   3     4
                """);
    }

    @Test
    void theServer() {
        assertThat(qstat("-B").out()).isEqualTo("""
                Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext Status
                ---------------- ----- ----- ----- ----- ----- ----- ----- ----- -----------
                pbshost              0     9     1     3     2     1     0     2 Active   \s
                """);
        assertThat(qstat("-Bf", "pbshost").out()).isEqualTo("""
                Server: pbshost
                    server_state = Active
                    total_jobs = 9
                    state_count = Transit:0 Queued:1 Held:2 Waiting:1 Running:3 Exiting:2 Begun
                \t:0\s

                """);
    }

    @Test
    void anUnknownQueueStopsNoOther() {
        CommandResult result = qstat("-Qf", "-F", "json", "nosuch", "router");
        assertThat(result.out())
                .contains("\"Queue\":\t{", "\"route_destinations\":\t\"a,b\"")
                .doesNotContain("workq");
        assertThat(result.err()).isEqualTo("qstat: Unknown queue nosuch\n");
        assertThat(result.status()).isEqualTo(170);
    }
}
