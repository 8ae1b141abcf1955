package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.partita.server.state.AuthenticatedCaller;

class UserDirectoryTest {
    private static final AuthenticatedCaller ANA =
            new AuthenticatedCaller("ana", List.of("lab", "ana", "gpu"), "login");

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
        assertThat(users.verifyAccount(ANA, false).result()).isEqualTo(ANA);
        accounts.put("ana", new UnixUser("1001", List.of("ana", "lab", "barred"), null));
        now += UserDirectory.CACHE_TTL_SECONDS;
        assertThat(users.verifyAccount(ANA, false).result().groups()).containsExactly("lab", "ana", "barred");
        accounts.put("ana", new UnixUser("1001", List.of("ana"), null));
        files++;
        assertThat(users.verifyAccount(ANA.asUnprivileged(), true).result())
                .isEqualTo(new AuthenticatedCaller("ana", List.of("ana"), "login").asUnprivileged());
        users.verifyAccount(ANA, false);
        assertThat(lookUps).isEqualTo(3);
    }

    @Test
    void aTokenIsRefusedWhileItsAccountIsLockedOrGone() {
        UnixUser open = accounts.put("ana", new UnixUser("1001", List.of("ana"), "it has expired"));
        assertThat(users.verifyAccount(ANA, true).cause()).hasMessageContaining("ana is locked: it has expired");
        accounts.put("ana", open);
        files++;
        assertThat(users.verifyAccount(ANA, true).succeeded()).isTrue();
        accounts.clear();
        for (int i = 0; i < 2; i++) {
            files++;
            assertThat(users.verifyAccount(ANA, true).cause()).hasMessageContaining("no account ana");
        }
    }

    @Test
    void aUserWhomOnlyAnotherHostKnowsHasBriefTokensOnly() {
        AuthenticatedCaller guest = new AuthenticatedCaller("guest", List.of("visitors"), "login");
        assertThat(users.verifyAccount(guest, true).result()).isEqualTo(guest);
        assertThat(users.verifyAccount(guest, false).cause()).hasMessageContaining("a day at most");
        assertThat(users.verifyAccount(new AuthenticatedCaller("guest", List.of(), "head"), true)
                        .cause())
                .hasMessageContaining("no account guest");
    }
}
