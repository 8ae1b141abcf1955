package org.partita.commands.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OwnerFilterTest {
    @Test
    void aUsersNameMayHoldAnAt() {
        OwnerFilter owners = OwnerFilter.parse(List.of("dave@example.org, erin@example.org@head"));
        assertThat(owners.users()).contains("dave@example.org", "erin@example.org");
        assertThat(Stream.of("dave@example.org@login", "dave@login", "erin@example.org@login", "erin@example.org@head")
                        .filter(owners::matches))
                .containsExactly("dave@example.org@login", "erin@example.org@head");
    }
}
