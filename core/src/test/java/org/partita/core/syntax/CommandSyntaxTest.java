package org.partita.core.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.syntax.Arguments.OptionValue;

class CommandSyntaxTest {
    private static final Option FULL = Option.flag("-f", "Everything");
    private static final Option ONE = Option.flag("-1", "One line");
    private static final Option LIST = Option.withValue("-l", "LIST", "Up to 100% of it");
    private static final CommandSyntax SYNTAX =
            new CommandSyntax("q", "Does it.", "usage: q\n", List.of(FULL, ONE, LIST));

    private static Arguments parse(String line) {
        return SYNTAX.parse(List.of(line.split(" ")));
    }

    @Test
    void keepsOptionsInOrderAmongOperands() {
        Arguments arguments = parse("a -f1la=b - -l -f @c -l=5 -l -5");
        assertThat(arguments.options())
                .containsExactly(
                        new OptionValue(FULL, ""),
                        new OptionValue(ONE, ""),
                        new OptionValue(LIST, "a=b"),
                        new OptionValue(LIST, "-f"),
                        new OptionValue(LIST, "=5"),
                        new OptionValue(LIST, "-5"));
        assertThat(arguments.operands()).containsExactly("a", "-", "@c");
    }

    @Test
    void forgetsTheLastParse() {
        parse("-f -l x a");
        assertThat(parse("b")).isEqualTo(new Arguments(List.of(), List.of("b"), Optional.empty()));
    }

    @Test
    void leavesValuesAsTheyAre() {
        for (String value : List.of("", "\"a b\"", "${sys:user.home}", "a,b", "@file", " x ")) {
            assertThat(SYNTAX.parse(List.of("-l", value, value)))
                    .isEqualTo(new Arguments(List.of(new OptionValue(LIST, value)), List.of(value), Optional.empty()));
        }
    }

    @Test
    void readsNoOptionAfterTwoDashes() {
        assertThat(parse("-f -- ls -l -- x").afterDashes()).contains(List.of("ls", "-l", "--", "x"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -Y a    | invalid option -- 'Y'
            a -fY   | invalid option -- 'Y'
            -7      | invalid option -- '7'
            --what  | unrecognized option '--what'
            a -l    | option requires an argument -- 'l'
            """)
    void wordsErrorsAsGetoptDoes(String line, String message) {
        assertThatThrownBy(() -> parse(line)).isInstanceOf(UsageError.class).hasMessage(message);
    }

    @Test
    void takesVeryManyOperands() {
        List<String> ids =
                IntStream.range(0, 200_000).mapToObj(Integer::toString).toList();
        assertThat(SYNTAX.parse(ids).operands()).isEqualTo(ids);
    }

    @Test
    void helpListsTheOptions() {
        assertThat(SYNTAX.help())
                .startsWith("usage: q\n\nDoes it.")
                .containsIgnoringWhitespaces("-l LIST Up to 100% of it", "--version");
    }
}
