package org.partita.commands.pbsnodes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.json.Json;

class PbsnodesTest {
    private final FakeApiServer server =
            SampleResponses.withObjects(SampleResponses.withJobs(), ObjectKind.NODE, """
            {'name':'vn[0]','state':'job-busy','jobs':['7.pbshost/0','7.pbshost/1'],'last_state_change_time':1899806400,
             'resources_available':{'host':'big','mem':'4gb','ncpus':2},'resources_assigned':{'mem':'1048576kb','ncpus':2}}""", """
            {'name':'vn[1]','state':'offline','resv':['R1.pbshost','S2.pbshost'],'last_state_change_time':1899806000,
             'resources_available':{'host':'big','mem':'24681188kb','ncpus':4},'resources_assigned':{'mem':'0kb','ncpus':0}}""", """
            {'name':'new','state':'state-unknown,down','comment':'bad disk','resources_available':{'host':'new','OS':'a long name'}}""");

    private CommandResult pbsnodes(String... words) {
        return new FakeInvocation().run(new Pbsnodes(), server, words);
    }

    @Test
    void aHostSumsItsNodes() {
        assertThat(pbsnodes("big").out()).isEqualTo("""
                big
                     state = <various>
                     jobs = 7.pbshost/0, 7.pbshost/1
                     resources_available.host = big
                     resources_available.mem = 28875492kb
                     resources_available.ncpus = 6
                     resources_assigned.mem = 1048576kb
                     resources_assigned.ncpus = 2
                     resv = R1.pbshost, S2.pbshost
                     last_state_change_time = Fri Mar 15 12:00:00 2030

                """);
        assertThat(pbsnodes("-H", "big").out()).startsWith("vn[0]\n").contains("\nvn[1]\n");
    }

    @Test
    void theSummary() {
        assertThat(pbsnodes("-aS").out()).isEqualTo("""
                vnode           state              OS       hardware host            queue        mem     ncpus   nmics   ngpus  comment
                --------------- ------------------ -------- -------- --------------- ---------- -------- ------- ------- ------- ---------
                big             <various>          --       --       big             --             28gb       6       0       0 --
                new             state-unknown,down a long * --       new             --              0kb       0       0       0 bad disk
                """);
        assertThat(pbsnodes("-aSL").out()).contains("a long name");
    }

    @Test
    void theSummaryOfJobs() {
        assertThat(pbsnodes("-vSj", "vn[0]", "vn[1]").out()).isEqualTo("""
                                                                        mem       ncpus   nmics   ngpus
                vnode           state           njobs   run   susp      f/t        f/t     f/t     f/t   jobs
                --------------- --------------- ------ ----- ------ ------------ ------- ------- ------- -------
                vn[0]           job-busy             1     1      0      3gb/4gb     0/2     0/0     0/0 7
                vn[1]           offline              0     0      0    24gb/24gb     4/4     0/0     0/0 --
                """);
    }

    @Test
    void jsonAndDsv() {
        JsonNode host =
                Json.read(pbsnodes("-aSj", "-F", "json").out(), JsonNode.class).at("/nodes/big");
        assertThat(host.get("ncpus f/t").textValue()).isEqualTo("4/6");
        assertThat(host.get("state")).isNotNull().isEqualTo(host.get("State"));
        assertThat(host.get("Total Jobs").intValue()).isEqualTo(1);
        assertThat(pbsnodes("-av", "-F", "json").out())
                .contains("\"jobs\":\t[\"7.pbshost\"]", "\"last_state_change_time\":\t1899806400");
        assertThat(pbsnodes("-F", "dsv", "-v", "vn[0]").out())
                .startsWith("Name=vn[0]|state=job-busy|jobs=7.pbshost/0,7.pbshost/1|");
    }

    @Test
    void aHostIsListedAsUnusableOnlyIfAllItsNodesAre() {
        assertThat(pbsnodes("-l").out()).isEqualTo("new                  state-unknown,down bad disk\n");
        assertThat(pbsnodes("-lv").out()).startsWith("vn[1] ");
    }

    @Test
    void markingAHostMarksEachOfItsNodes() {
        server.answer("PATCH /api/v1/nodes/vn%5B0%5D", "{}")
                .answer("PATCH /api/v1/nodes/vn%5B1%5D", "{}")
                .refuse("PATCH /api/v1/nodes/new", ErrorCode.UNAUTHORIZED.refusal());
        assertThat(pbsnodes("-o", "-C", "fan", "nosuch", "new", "big")).isEqualTo(new CommandResult(1, "", """
                Error marking node nosuch - Unknown node\s
                Error marking node new - Unauthorized Request\s
                """));
        assertThat(server.requests).hasSize(4);
        assertThat(server.lastRequest().body())
                .isEqualTo(new ConfigEditRequest(
                        null, List.of(AttributeEdit.set("state", "offline"), AttributeEdit.set("comment", "fan"))));
    }

    @Test
    void anUnknownNameIsReported() {
        assertThat(pbsnodes("nosuch")).isEqualTo(new CommandResult(1, "", "Node: nosuch,  Error: Unknown node \n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-S", "-o", "-or new", "-ao new", "-aj", "-a new"})
    void aLineThatMakesNoSenseGetsTheUsage(String line) {
        CommandResult result = pbsnodes(line.split(" ", -1));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).startsWith("usage:");
    }
}
