package org.partita.server.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.server.StateMachineFixture;

class SignInCodesTest {
    private final SignInCodes codes = new SignInCodes();

    @Test
    void aCodeWorksOnceAndForWhoeverAskedForIt() {
        String alices = codes.issue(StateMachineFixture.ALICE, null, 0);
        String bobs = codes.issue(StateMachineFixture.BOB, null, 0);
        assertThat(codes.redeem(bobs, 1).orElseThrow().caller()).isEqualTo(StateMachineFixture.BOB);
        assertThat(codes.redeem(bobs, 1)).isEmpty();
        assertThat(codes.redeem(alices, 1).orElseThrow().caller()).isEqualTo(StateMachineFixture.ALICE);
    }

    @Test
    void aCodeLastsFiveMinutes() {
        assertThat(codes.redeem(codes.issue(StateMachineFixture.ALICE, null, 0), 299))
                .isPresent();
        assertThat(codes.redeem(codes.issue(StateMachineFixture.ALICE, null, 0), 300))
                .isEmpty();
    }

    @Test
    void aUserWhoAsksForManyLosesOnlyTheirOwn() {
        String bobs = codes.issue(StateMachineFixture.BOB, null, 0);
        List<String> alices = Stream.generate(() -> codes.issue(StateMachineFixture.ALICE, null, 0))
                .limit(50)
                .toList();
        assertThat(alices.stream().filter(code -> codes.redeem(code, 0).isPresent()))
                .containsExactlyElementsOf(alices.subList(50 - SignInCodes.MAX_PER_USER, 50));
        assertThat(codes.redeem(bobs, 0)).isPresent();
    }
}
