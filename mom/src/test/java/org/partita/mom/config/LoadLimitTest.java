package org.partita.mom.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.PrimitiveIterator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadLimitTest {
    @ParameterizedTest
    @CsvSource({
        "$max_load 3.5;$ideal_load 1.8, -BB--B",
        "$max_load 3.5, -B---B",
        "$max_load 3.5 suspend, -B---B",
        "$ideal_load 1.8, -----B",
        "# neither, ------"
    })
    void aNodeIsBusyFromAboveOneMarkUntilBelowTheOther(String lines, String busy) {
        MomConfig config = MomConfig.EMPTY.withFile("config", lines.replace(';', '\n'));
        PrimitiveIterator.OfDouble loads =
                DoubleStream.of(3.5, 3.6, 2, 1.7, 2, 9).iterator();
        LoadLimit limit = new LoadLimit(8, loads::nextDouble);
        assertThat(Stream.generate(() -> limit.check(config).isPresent() ? "B" : "-")
                        .limit(busy.length())
                        .collect(Collectors.joining()))
                .isEqualTo(busy);
    }
}
