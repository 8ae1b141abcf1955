package org.partita.core.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.json.Json;

class ArrayIndicesTest {
    @Property(seed = "1", tries = 300)
    void behavesAsASetAndReadsBackWhatItPrints(
            @ForAll @Size(min = 1, max = 30) Set<@IntRange(max = 40) Integer> some,
            @ForAll List<@IntRange(max = 40) Integer> taken) {
        ArrayIndices indices =
                ArrayIndices.parse(some.stream().map(String::valueOf).collect(Collectors.joining(", ")));
        Set<Integer> expected = new TreeSet<>(some);
        assertThat(indices
                        .minus(ArrayIndices.of(
                                taken.stream().mapToInt(index -> index).sorted().distinct()))
                        .stream()
                        .boxed())
                .containsExactlyElementsOf(expected.stream()
                        .filter(index -> !taken.contains(index))
                        .toList());
        for (int index : taken) {
            assertThat(indices.contains(index)).isEqualTo(expected.remove(index));
            indices = Json.read(Json.text(indices.without(index)), ArrayIndices.class);
            assertThat(indices.size()).isEqualTo(expected.size());
        }
        List<Integer> walked = new ArrayList<>();
        indices.iterator().forEachRemaining((Integer index) -> walked.add(index));
        assertThat(walked).containsExactlyElementsOf(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1-4|1-4",
                "0-10:4|0-8:4",
                "1-1|1",
                "1-4:10|1",
                "20-21, 3,7,7|3,7,20-21",
                "1-9:2,2-10:2|1-10",
                "1-1000000|1-1000000"
            })
    void readsRangesStepsAndLists(String written, String printed) {
        assertThat(ArrayIndices.parse(written).text()).isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4-1|must rise",
                "1-4:0|must rise",
                "1,,2|expected X-Y",
                "-3|expected X-Y",
                "0-1000000|at most 1000000",
                "9999999999|an array index"
            })
    void namesWhatIsWrong(String written, String cause) {
        assertThatThrownBy(() -> ArrayIndices.parse(written)).hasMessageContaining(cause);
    }

    @Test
    void aSubjobsIdHoldsItsArrayAndIndex() {
        long id = JobIds.parse("17179869182[200000000].srv.example@srv").orElseThrow();
        assertThat(JobIds.format(id, "srv")).isEqualTo("17179869182[200000000].srv");
        assertThat(JobIds.parse("5[].srv")).hasValue(5);
        assertThat(JobIds.parse("5[1-2]")).isEmpty();
    }
}
