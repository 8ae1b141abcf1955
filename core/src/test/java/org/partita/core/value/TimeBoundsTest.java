package org.partita.core.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class TimeBoundsTest {
    @Test
    void aRefusalNamesTheLatestTimeThatIsTaken() {
        long latest = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();
        assertThat(TimeBounds.requireInBounds(latest)).isEqualTo(latest);
        assertThatThrownBy(() -> TimeBounds.requireInBounds(latest + 1))
                .hasMessageContaining("and 9999-12-31 00:00 UTC");
    }
}
