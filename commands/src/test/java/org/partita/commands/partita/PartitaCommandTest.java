package org.partita.commands.partita;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.commands.fixture.CommandResult;
import org.partita.commands.fixture.FakeApiServer;
import org.partita.commands.fixture.FakeInvocation;

class PartitaCommandTest {
    private final FakeApiServer server = new FakeApiServer();

    @Test
    void webPrintsOnlyTheLinkAndEndsItsNoteWithANewline() {
        server.answer("POST /api/v1/sign-in-links", "{\"url\": \"http://head/#/sign-in/1\", \"expires_in\": 300}");

        assertThat(new FakeInvocation().run(new PartitaCommand(), server, "web"))
                .isEqualTo(new CommandResult(
                        0,
                        "http://head/#/sign-in/1\n",
                        "The link signs one browser in as you, if it is opened within 5 minutes.\n"));
    }

    @Test
    void fieldsThatALaterServerAddsAreIgnored() {
        server.answer("POST /api/v1/sign-in-links", "{\"url\": \"link\", \"later\": {\"a\": 1}, \"expires_in\": 300}");

        assertThat(new FakeInvocation().run(new PartitaCommand(), server, "web").out())
                .isEqualTo("link\n");
    }

    @Test
    void helpAndUsageAreThoseOfTheSubcommand() {
        assertThat(new FakeInvocation()
                        .run(new PartitaCommand(), server, "token", "--help")
                        .out())
                .contains("token revoke", "--read-only")
                .doesNotContain("report");
        assertThat(new FakeInvocation()
                        .run(new PartitaCommand(), server, "token")
                        .err())
                .contains("token revoke")
                .doesNotContain("report");
    }

    @Test
    void theHelpOfReportListsAllItsFormats() {
        String help = new FakeInvocation()
                .run(new PartitaCommand(), server, "report", "--help")
                .out();
        assertThat(help).contains("One of csv, json, swf").doesNotContain("Print JSON");
    }
}
