package org.partita.core.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FairshareTreeSpecTest {
    @Test
    void commentsSpacingAndAByteOrderMarkChangeNothing() {
        FairshareTreeSpec tree = FairshareTreeSpec.parse(List.of(
                "\uFEFF# the tree", "", "  phys\t100\u00A0ROOT   060 # physics", "root 7 phys 0", "guest 8 unknown 1"));
        assertThat(tree.entries())
                .containsExactly(
                        new FairshareTreeSpec.Entry("phys", 100, FairshareTreeSpec.ROOT, 60),
                        new FairshareTreeSpec.Entry("root", 7, "phys", 0),
                        new FairshareTreeSpec.Entry("guest", 8, FairshareTreeSpec.UNKNOWN, 1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            alice 1 nogroup 10     | the parent nogroup is not defined above this line
            alice 1 alice 10       | the parent alice is not defined above this line
            bob 2 root x           | expected a whole number for the shares, not 'x'
            bob 2 root -1          | expected a whole number for the shares, not '-1'
            bob 2 root 99999999999 | expected a whole number for the shares, not '99999999999'
            bob two root 1         | expected a whole number for the id, not 'two'
            bob 2 root             | expected NAME ID PARENT SHARES
            carol 4 root 5         | carol is defined already
            unknown 4 root 5       | unknown is defined already
            a,b 4 root 5           | a name may not hold a comma or a control character
            j\uFFFDrg 4 root 5     | the name is not UTF-8 text
            """)
    void aBadLineIsNamed(String line, String problem) {
        assertThatThrownBy(() -> FairshareTreeSpec.parse(List.of("carol 3 root 5", "", line)))
                .hasMessage("line 3: " + problem);
    }

    @Test
    void aNameWithABlankIsInQuotes() {
        List<String> lines = List.of(
                "\"domain users\" 1 root 5",
                "\"ann lee\" 2 \"domain users\" 1",
                "CORP\\ann 3 root 1",
                "ann@corp 4 root 1");

        FairshareTreeSpec tree = FairshareTreeSpec.parse(lines);

        assertThat(tree.entries()).contains(new FairshareTreeSpec.Entry("ann lee", 2, "domain users", 1));
        assertThat(tree.lines()).isEqualTo(lines);
        assertThatThrownBy(() -> FairshareTreeSpec.parse(List.of("ann lee 2 root 1")))
                .hasMessageContaining("double quotes");
    }

    @Test
    void depthHasALimit() {
        List<String> chain = IntStream.rangeClosed(1, 101)
                .mapToObj(i -> "g" + i + " 1 " + (i == 1 ? "root" : "g" + (i - 1)) + " 1")
                .toList();
        assertThat(FairshareTreeSpec.parse(chain.subList(0, 100)).entries()).hasSize(100);
        assertThatThrownBy(() -> FairshareTreeSpec.parse(chain)).hasMessage("line 101: a tree may be at most 100 deep");
    }

    @Property(seed = "1", tries = 300)
    void anyTreeSurvivesItsAttribute(@ForAll @Size(max = 30) List<@IntRange(max = 1000) Integer> picks) {
        List<FairshareTreeSpec.Entry> entries = IntStream.range(0, picks.size())
                .mapToObj(i -> new FairshareTreeSpec.Entry(
                        "e" + i,
                        i,
                        picks.get(i) % (i + 1) == i ? FairshareTreeSpec.ROOT : "e" + picks.get(i) % (i + 1),
                        picks.get(i)))
                .toList();
        FairshareTreeSpec tree = new FairshareTreeSpec(entries);
        assertThat(PolicyAttributes.RESOURCE_GROUP.parse(String.join(",", tree.lines())))
                .isEqualTo(tree);
    }
}
