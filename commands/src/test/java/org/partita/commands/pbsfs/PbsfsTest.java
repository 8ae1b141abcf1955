package org.partita.commands.pbsfs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.api.FairshareTreeReport;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.json.Json;
import org.partita.core.policy.FairshareTreeSpec;

class PbsfsTest {
    private static final String SCHED = "/api/v1/schedulers/default";
    private static final String FAIRSHARE = SCHED + "/fairshare";
    private static final FairshareTreeSpec TREE = FairshareTreeSpec.parse(List.of(
            "phys 100 root 60", "alice 101 phys 30", "bob 102 phys 10", "chem 200 root 40", "dave 201 chem 10"));

    private final FakeInvocation alice = new FakeInvocation();
    private final FakeApiServer server = new FakeApiServer();

    @Test
    void theListIsLaidOutAsInPbs() {
        withUsage(Map.of("alice", 1000.0, "bob", 200.0));
        assertThat(pbsfs("-p")).isEqualTo(new CommandResult(0, """
                Fairshare usage units are in: ncpus*walltime
                TREEROOT  : Grp: -1     cgrp: 0    Shares: -1     Usage: 1201   Perc: 100.000%
                chem      : Grp: 0      cgrp: 200  Shares: 40     Usage: 1      Perc: 40.000%
                dave      : Grp: 200    cgrp: 201  Shares: 10     Usage: 1      Perc: 40.000%
                phys      : Grp: 0      cgrp: 100  Shares: 60     Usage: 1201   Perc: 60.000%
                bob       : Grp: 100    cgrp: 102  Shares: 10     Usage: 200    Perc: 15.000%
                alice     : Grp: 100    cgrp: 101  Shares: 30     Usage: 1000   Perc: 45.000%
                unknown   : Grp: 0      cgrp: 1    Shares: 0      Usage: 1      Perc:  0.000%
                """, ""));
        assertThat(pbsfs("-t").out().lines())
                .startsWith(" TREEROOT(0)", "     chem(200)", "          dave(201)", "     phys(100)");
    }

    @Test
    void oneEntityIsLaidOutAsInPbs() {
        withUsage(Map.of("alice", 1000.0, "bob", 200.0));
        assertThat(pbsfs("-g alice").out()).isEqualTo("""
                fairshare entity: alice
                Resgroup\t\t: 100
                cresgroup\t\t: 101
                Shares\t\t\t: 30
                Percentage\t\t: 45.000000%
                fairshare_tree_usage\t: 0.958160
                usage\t\t\t: 1000 (ncpus*walltime)
                usage/perc\t\t: 2222
                Path from root:\s
                TREEROOT  :     0       1201 / 1.000 = 1201
                phys      :   100       1201 / 0.600 = 2002
                alice     :   101       1000 / 0.450 = 2222
                """);
        assertThat(Json.read(pbsfs("-g alice -F json").out(), FairshareTreeReport.Entry.class)
                        .usage())
                .isEqualTo(1000);
    }

    @Test
    void aHalfIsRoundedToEvenAndANameCannotDriveTheTerminal() {
        withUsage(Map.of("alice", 38.5, "x\033[2J", 5.0));
        assertThat(pbsfs("-p").out()).contains("Usage: 38 ", "x\\x1b[2J");
    }

    @Test
    void aComparisonNamesTheFirstOrATie() {
        server.answer("GET " + FAIRSHARE + "/compare", "{\"first\":\"bob\"}")
                .answer("GET " + FAIRSHARE + "/compare", "{}");
        assertThat(pbsfs("-c alice bob").out()).isEqualTo("bob\n");
        assertThat(server.lastRequest().uri()).endsWith("?a=alice&b=bob");
        assertThat(pbsfs("-c alice alice").out()).isEqualTo("alice == alice\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -g carol       | 1 | Fairshare Entity carol does not exist.
            -I nosuch      | 1 | Scheduler nosuch does not exist
            -s alice       | 1 | Usage: pbsfs [-I sched_name] -s <fairshare_entity> <usage>
            -s alice abc   | 1 | pbsfs: usage must be a number, not 'abc'
            -d -e          | 2 | pbsfs: give only one of -p, -t, -g, -c, -s, -d, -e and --load
            -d -F json     | 2 | pbsfs: -d prints nothing, so it takes no -F
            --load missing | 1 | pbsfs: missing: No such file or directory
            --load bad     | 1 | pbsfs: bad: line 3: the parent lab is not defined above this line
            """)
    void aMistakeIsNamed(String line, int status, String message) {
        withUsage(Map.of());
        server.refuse("GET /api/v1/schedulers/nosuch/fairshare", ErrorCode.UNKNOWN_SCHED.refusal());
        alice.withFile("bad", "# tree\n\nalice 1 lab 10\n");

        CommandResult result = pbsfs(line);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.err()).startsWith(message + "\n");
    }

    @Test
    void aLoadedFileBecomesTheAttribute() {
        server.answer("PATCH " + SCHED, "{}");
        alice.withFile("tree", "\uFEFF# lab\r\nphys\t1  ROOT 60\r\n\r\n  alice 2 phys 3 # lead")
                .withStdin("# nobody\n");

        assertThat(pbsfs("--load tree")).isEqualTo(new CommandResult(0, "", ""));
        assertThat(server.lastRequest().body())
                .isEqualTo(new ConfigEditRequest(
                        null, List.of(AttributeEdit.set("resource_group", "phys 1 root 60,alice 2 phys 3"))));
        assertThat(pbsfs("--load -").err()).startsWith("pbsfs: -: it names nobody");
        assertThat(server.requests).hasSize(1);
    }

    private void withUsage(Map<String, Double> usage) {
        server.answer(
                "GET " + FAIRSHARE,
                Json.text(FairshareTreeReport.of(
                        new Sched("default", Settings.NONE),
                        new FairshareTree(TREE, 0, usage),
                        fairshareNode -> true)));
    }

    private CommandResult pbsfs(String line) {
        return alice.run(new Pbsfs(), server, line.split(" ", -1));
    }
}
