package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.client.http.ApiRequest;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.commands.fixture.SampleResponses;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;

class QmgrTest {
    private static final String FAST = """
            {'name':'fast','queue_type':'Execution','resources_max':{'mem':'1gb','ncpus':4},'enabled':true,'comment':'two words'}""";

    private final FakeInvocation root = new FakeInvocation();
    private final FakeApiServer server = SampleResponses.withObjects(new FakeApiServer(), ObjectKind.QUEUE, FAST)
            .answer("GET /api/v1/queues/fast", SampleResponses.json(FAST))
            .answer("PATCH /api/v1/queues/fast", "{}")
            .refuse("POST /api/v1/queues", ErrorCode.QUEUE_EXISTS.refusal())
            .refuse("GET /api/v1/queues/nosuch", ErrorCode.UNKNOWN_QUEUE.refusal())
            .refuse("PATCH /api/v1/queues/nosuch", ErrorCode.UNKNOWN_QUEUE.because("did you mean fast?"));

    private CommandResult qmgr(String directives) {
        return root.run(new Qmgr(), server, "-c", directives);
    }

    private CommandResult script(String text, String... options) {
        return root.withStdin(text).run(new Qmgr(), server, options);
    }

    @Test
    void listShowsTheAttributesAskedFor() {
        assertThat(qmgr("l q fast ENABLED,resources_max.mem").out())
                .isEqualTo("Queue fast\n    resources_max.mem = 1gb\n    enabled = True\n\n");
        assertThat(qmgr("l q fast bogus").err()).contains("Undefined attribute");
    }

    @Test
    void theServerIsNeitherCreatedNorDeleted() {
        assertThat(qmgr("create server pbshost").err()).contains("a cluster has one server");
        assertThat(qmgr("delete server").err()).contains("a cluster has one server");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void printServerPutsFirstWhatLaterLinesReferTo() {
        SampleResponses.withObjects(server, ObjectKind.RESOURCE, "{'name':'ngpus','type':'long'}");
        SampleResponses.withObjects(
                server, ObjectKind.SERVER, "{'name':'pbshost','managers':['a@*','b@x'],'default_queue':'fast'}");
        assertThat(qmgr("print server").out().lines().filter(line -> !line.startsWith("#")))
                .containsExactly(
                        "create resource ngpus",
                        "set resource ngpus type = long",
                        "create queue fast",
                        "set queue fast queue_type = Execution",
                        "set queue fast resources_max.mem = 1gb",
                        "set queue fast resources_max.ncpus = 4",
                        "set queue fast enabled = True",
                        "set queue fast comment = \"two words\"",
                        "set server managers = a@*",
                        "set server managers += b@x",
                        "set server default_queue = fast");
        assertThat(server.requests).allMatch(request -> request.uri().endsWith("?view=settings"));
    }

    @Test
    void theDefaultSchedulerIsSetButNotCreated() {
        SampleResponses.withObjects(server, ObjectKind.SCHED, "{'name':'default','scheduling':true}", "{'name':'s1'}");
        assertThat(qmgr("p sched").out().lines().filter(line -> !line.startsWith("#")))
                .containsExactly("set sched default scheduling = True", "create sched s1");
    }

    @Test
    void aRefusalHasPbsLinesAndStatusAndStopsNoOtherObject() {
        assertThat(qmgr("s q nosuch,fast enabled=t")).isEqualTo(new CommandResult(170, "", """
                qmgr obj=nosuch svr=default: Unknown queue (did you mean fast?)
                qmgr: Error (15018) returned from server
                """));
        assertThat(server.lastRequest().body())
                .isEqualTo(new ConfigEditRequest(null, List.of(AttributeEdit.set("enabled", "t"))));
        assertThat(qmgr("l q nosuch").status()).isEqualTo(1);
    }

    @Test
    void aWarningIsNoFailure() {
        server.answer("PATCH /api/v1/servers/default", SampleResponses.json("{'warnings':['flatuid has no effect']}"));
        assertThat(qmgr("s s flatuid=t"))
                .isEqualTo(new CommandResult(0, "", "qmgr obj= svr=default: Warning: flatuid has no effect\n"));
    }

    @Test
    void aScriptGoesOnAfterAnErrorAndStillFails() {
        assertThat(script("s q nosuch enabled=t\r\ns q fast \\\r\n enabled=t").status())
                .isEqualTo(170);
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void creatingWhatExistsFailsOnlyAtTheEnd() {
        assertThat(script("c q fast\ns q fast enabled=t\n").status()).isZero();
        assertThat(qmgr("c q fast").status()).isEqualTo(177);
    }

    @Test
    void onlyADumpLosesTheOldServersHostAndDirectories() {
        server.refuse("POST /api/v1/schedulers", ErrorCode.SCHED_EXISTS.refusal())
                .answer("PATCH /api/v1/schedulers/a", "{}");
        String ofA = """
    create sched a
    set sched a sched_host = old
    set sched a sched_priv = /pbs/sched_priv_a
    set sched a sched_log = /elsewhere/logs
    """;
        script(ofA);
        assertThat(server.requests).hasSize(4);
        server.requests.clear();
        CommandResult result = script(
                "create sched default\nset sched sched_host = old\nset sched sched_priv = /pbs/sched_priv\n" + ofA);
        assertThat(result.status()).isZero();
        assertThat(result.err()).contains("sched_host = old is left out").doesNotContain("Error");
        assertThat(server.requests)
                .filteredOn(request -> request.method().equals("PATCH"))
                .map(ApiRequest::body)
                .containsExactly(
                        new ConfigEditRequest(null, List.of(AttributeEdit.set("sched_log", "/elsewhere/logs"))));
    }

    @Test
    void optionsAbortEchoSilenceAndCheck() {
        assertThat(script("frob\ns q fast enabled=t\n", "-aez")).isEqualTo(new CommandResult(1, "frob\n", ""));
        assertThat(script("s q fast enabled=t\n", "-n")).isEqualTo(new CommandResult(0, "", ""));
        assertThat(script("quit\ns q fast enabled=t\n").status()).isZero();
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aChangeNeedsNamesOrActiveObjects() {
        assertThat(qmgr("set queue priority=1"))
                .isEqualTo(new CommandResult(1, "", "No Active Queues, nothing done.\n"));
        for (String directives : List.of("active queue fast; set queue priority=1", "set queue @default priority=1")) {
            server.requests.clear();
            assertThat(qmgr(directives).status()).isZero();
            assertThat(server.requests).map(request -> request.method()).containsExactly("GET", "PATCH");
        }
    }

    @Test
    void aChangeToAllLeavesOutWhatTheServerHasMade() {
        assertThat(qmgr("set queue @default priority=1").status()).isZero();
        assertThat(server.requests.get(0).toString()).contains("view=settings");
    }

    @Test
    void aFloatKeepsEveryDigit() {
        server.answer(
                "GET /api/v1/queues/big",
                SampleResponses.json("{'name':'big','resources_max':{'ratio':123456789012.000001}}"));
        assertThat(qmgr("p q big").out()).contains("ratio = 123456789012.000001\n");
    }

    @Test
    void anEndlessLineIsRefused() {
        assertThat(script("x".repeat(InputLimit.QMGR_LINE_LENGTH.max() + 1)).err())
                .contains("Limit exceeded");
    }

    @Test
    void utf16IsNamedAsTheCause() {
        assertThat(script("l\0 \0q\0").err()).contains("not UTF-8");
    }

    @Test
    void helpComesFromTheAttributeTables() {
        assertThat(qmgr("help").out()).contains("partition");
        assertThat(qmgr("? node").out()).contains("pcpus (read-only)", "default default_shared");
    }

    @Test
    void aTerminalGetsCompletionInterruptsAndHistory() {
        root.hasTerminal = true;
        root.withVariable("HOME", "/root").withFile("/root/.pbs_qmgr_history", "l q fast enabled\n");
        CommandResult result = script("\033[A\r" + "d q fast\u0003" + "li\tqu\tfast comm\t\r" + "\u0004d q fast\r");
        assertThat(result.out()).contains("Qmgr: ", "    enabled = True\n", "    comment = two words\n");
        assertThat(result.err()).isEmpty();
        assertThat(root.raw).isFalse();
        assertThat(new String(root.files.get("/root/.pbs_qmgr_history"), UTF_8)
                        .lines()
                        .map(String::strip))
                .containsExactly("l q fast enabled", "list queue fast comment");
    }

    @Test
    void theHistoryFileKeepsNoSecret() {
        root.hasTerminal = true;
        root.withVariable("HOME", "/root")
                .withFile("/root/.pbs_qmgr_history", "s s alert_webhook = https://chat/secret\n");
        script("l q fast enabled\r\u0004");
        assertThat(new String(root.files.get("/root/.pbs_qmgr_history"), UTF_8)).isEqualTo("l q fast enabled\n");
    }
}
