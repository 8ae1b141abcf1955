package org.partita.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Server;
import org.partita.server.TestServer;
import org.partita.server.machine.Site;

class StoredRecordsTest {
    @Test
    void aServerWhoseSettingsAreLostLetsInOnlyThoseWhoCanMendIt() {
        Server blank = (Server) StoredRecords.placeholder(Kind.SERVER, "srv");
        Site site = new TestServer().writer.site();
        site.admit(blank, TestServer.ROOT);
        assertThat(TestServer.refusal(() -> site.admit(blank, TestServer.ALICE)).hint())
                .contains("acl_users");
    }
}
