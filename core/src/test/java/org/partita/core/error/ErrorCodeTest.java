package org.partita.core.error;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ErrorCodeTest {
    @Test
    void eachNumberLeadsBackToItsCode() {
        assertThat(ErrorCode.values())
                .allSatisfy(
                        code -> assertThat(ErrorCode.ofNumber(code.number())).contains(code));
    }
}
