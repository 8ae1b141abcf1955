package org.partita.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Server;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.ServerIdentity;

class StoredRecordReaderTest {
    @Test
    void aServerWhoseSettingsAreLostLetsInOnlyThoseWhoCanMendIt() {
        Server blank = (Server) StoredRecordReader.placeholder(ObjectKind.SERVER, "srv");
        ServerIdentity serverIdentity = new StateMachineFixture().writer.serverIdentity();
        serverIdentity.requireServerAccess(blank, StateMachineFixture.ROOT);
        assertThat(StateMachineFixture.refusal(
                                () -> serverIdentity.requireServerAccess(blank, StateMachineFixture.ALICE))
                        .hint())
                .contains("acl_users");
    }
}
