package org.partita.core.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;

class SelectTest {
    private static final ResourceCatalog CATALOG = new ResourceCatalog(List.of(
            new ResourceDef("storage", ResourceType.STRING, "h"),
            new ResourceDef("warm-up", ResourceType.DURATION, "h")));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2                                  | 2
            ncpus=2                            | 1:ncpus=2
            2:ncpus=2:mem=1gb+mem=512MB        | 2:ncpus=2:mem=1gb+1:mem=512mb
            02 : NCPUS = 2 + 1                 | 2:ncpus=2+1
            1:storage='data/a+scratch/a'       | 1:storage="data/a+scratch/a"
            1:storage="home:fast":warm-up=90   | 1:storage="home:fast":warm-up="00:01:30"
            100000                             | 100000
            """)
    void aSelectIsReadAndPrinted(String written, String printed) {
        assertThat(Select.parse(written, CATALOG).text()).isEqualTo(printed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1:foo=1                 | UNKNOWN_RESOURCE   | Unknown resource: foo
            1:ncpu=1                | UNKNOWN_RESOURCE   | did you mean ncpus?
            1:walltime=10           | INVALID_IN_SELECT  | specification: walltime
            0:ncpus=1               | BAD_VALUE          | at least 1
            1:ncpus=x               | BAD_VALUE          | value select.ncpus
            1:ncpus=-1              | BAD_VALUE          | negative
            1:ncpus=1:NCPUS=2       | DUPLICATE_IN_CHUNK | resource is: ncpus
            1:ncpus                 | BAD_VALUE          | not 'ncpus'
            1+                      | BAD_VALUE          | expected resource=value
            1:storage="a            | BAD_VALUE          | quote is not closed
            60000+60000             | TOO_LARGE          | at most 100000
            99999999999999999999999 | TOO_LARGE          | at most 100000
            """)
    void aBadSelectIsRefusedWithItsCause(String written, ErrorCode code, String cause) {
        assertThatThrownBy(() -> Select.parse(written, CATALOG))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(code));
    }

    @Provide
    Arbitrary<List<Chunk>> chunks() {
        Arbitrary<String> texts = Arbitraries.of("ab:+= '", "ab:+= \"")
                .flatMap(chars -> Arbitraries.strings().withChars(chars).ofMaxLength(6));
        return Combinators.combine(
                        Arbitraries.integers().between(1, 50),
                        Arbitraries.longs().between(0, 999),
                        texts)
                .as((count, cpus, text) -> new Chunk(
                        count, Resources.NONE.with("storage", new Text(text)).with("ncpus", new IntegerValue(cpus))))
                .list();
    }

    @Property(seed = "1", tries = 300)
    void aPrintedSelectReadsBackAndItsTotalsCountEveryChunk(
            @ForAll("chunks") @Size(min = 1, max = 4) List<Chunk> chunks) {
        Select select = new Select(chunks);

        assertThat(Select.parse(select.text(), CATALOG)).isEqualTo(select);
        assertThat(select.expanded()).hasSize(select.chunkCount());
        assertThat(select.totals().amount("ncpus"))
                .isEqualTo(select.expanded().stream()
                        .mapToLong(chunk -> chunk.amount("ncpus"))
                        .sum());
    }

    @Test
    void aValueWithBothQuotesIsReadBack() {
        Select select = new Select(List.of(new Chunk(1, Resources.NONE.with("arch", new Text("it's \"a:b\"")))));

        assertThat(Select.parse(select.text(), new ResourceCatalog(List.of()))).isEqualTo(select);
    }
}
