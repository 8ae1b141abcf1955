package org.partita.core.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.Refusal;

class PlaceTest {
    @Property(seed = "1")
    void everyPlaceReadsBack(@ForAll Place.Arrangement arrangement, @ForAll Place.Sharing sharing) {
        Place place = new Place(arrangement, sharing, null);

        assertThat(Place.parse(place.text())).isEqualTo(place);
    }

    @ParameterizedTest
    @CsvSource({"excl, free:excl", "exclhost:pack, pack:exclhost", "' VScatter : Shared ', vscatter:shared"})
    void orderCaseAndSpacingDoNotMatter(String written, String printed) {
        assertThat(Place.parse(written).text()).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sideways", "pack:scatter", "excl:shared", "pack:", "unspecified"})
    void anythingElseIsRefused(String written) {
        assertThatThrownBy(() -> Place.parse(written))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("Resource_List.place (expected one of free");
    }
}
