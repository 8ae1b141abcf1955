package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.partita.server.machine.Caller;

class UserDirectoryTest {
    private static final Caller ANA = new Caller("ana", List.of("lab", "ana", "gpu"), "login");

    private final Map<String, UnixUser> accounts =
            new HashMap<>(Map.of("ana", new UnixUser("1001", List.of("ana", "lab", "gpu"), null)));
    private long now = 1000;
    private long files;
    private int lookUps;
    private final UserDirectory users = new UserDirectory("head", () -> now, () -> files, user -> {
        lookUps++;
        return Future.succeededFuture(Optional.ofNullable(accounts.get(user)));
    });

    @Test
    void aTokenHasItsUsersPresentGroups() {
        assertThat(users.current(ANA, false).result()).isEqualTo(ANA);
        accounts.put("ana", new UnixUser("1001", List.of("ana", "lab", "barred"), null));
        now += UserDirectory.KEPT_SECONDS;
        assertThat(users.current(ANA, false).result().groups()).containsExactly("lab", "ana", "barred");
        accounts.put("ana", new UnixUser("1001", List.of("ana"), null));
        files++;
        assertThat(users.current(ANA.asOrdinary(), true).result())
                .isEqualTo(new Caller("ana", List.of("ana"), "login").asOrdinary());
        users.current(ANA, false);
        assertThat(lookUps).isEqualTo(3);
    }

    @Test
    void aTokenIsRefusedWhileItsAccountIsLockedOrGone() {
        UnixUser open = accounts.put("ana", new UnixUser("1001", List.of("ana"), "it has expired"));
        assertThat(users.current(ANA, true).cause()).hasMessageContaining("ana is locked: it has expired");
        accounts.put("ana", open);
        files++;
        assertThat(users.current(ANA, true).succeeded()).isTrue();
        accounts.clear();
        for (int i = 0; i < 2; i++) {
            files++;
            assertThat(users.current(ANA, true).cause()).hasMessageContaining("no account ana");
        }
    }

    @Test
    void aUserWhomOnlyAnotherHostKnowsHasBriefTokensOnly() {
        Caller guest = new Caller("guest", List.of("visitors"), "login");
        assertThat(users.current(guest, true).result()).isEqualTo(guest);
        assertThat(users.current(guest, false).cause()).hasMessageContaining("a day at most");
        assertThat(users.current(new Caller("guest", List.of(), "head"), true).cause())
                .hasMessageContaining("no account guest");
    }
}
