package org.partita.core.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.error.Refusal;

class NameValueListParserTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            A=1,B=two                 | A:1;B:two
            A='x,y',B="p q",C=a=b     | A:x,y;B:p q;C:a=b
            FOO,A=                    | FOO;A:
            A=x\\,y, B=2,             | A:x,y;B:2
            A=it's,B=it's             | A:it's;B:it's
            A=c:\\dir\\               | A:c:\\dir\\
            select=1:tag="a,b",mem=1  | select:1:tag="a,b";mem:1
            """)
    void reads(String list, String expected) {
        assertThat(NameValueListParser.parse(list))
                .map(pair ->
                        pair.name() + pair.value().map(value -> ":" + value).orElse(""))
                .containsExactly(expected.split(";"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"A='x", "=1", "A=\"x\\\""})
    void refuses(String list) {
        assertThatThrownBy(() -> NameValueListParser.parse(list)).isInstanceOf(Refusal.class);
    }

    @Property(seed = "1", tries = 500)
    void anyValueCanBeWritten(
            @ForAll @Chars({'a', ' ', '\n', '=', '"', '\'', '\\', ','}) @StringLength(max = 10) String value,
            @ForAll boolean quoted) {
        String quote = quoted ? "'" : "";
        String list = "A=" + quote + value.replaceAll("['\",\\\\]", "\\\\$0") + quote + ",B";
        assertThat(NameValueListParser.parse(list))
                .containsExactly(
                        new NameValueListParser.Pair("A", Optional.of(value)),
                        new NameValueListParser.Pair("B", Optional.empty()));
    }
}
