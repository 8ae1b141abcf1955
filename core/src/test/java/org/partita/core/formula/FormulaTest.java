package org.partita.core.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.error.Refusal;

class FormulaTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 + 2 * 3 - 4 / 8              | 6.5
            -2 ** 2                        | -4
            2 ** 3 ** 2                    | 512
            2 ** -1                        | 0.5
            -7 // 2                        | -4
            -7 % 3                         | 2
            10 - 4 - 3                     | 3
            1 if X > 2 else 2 if x else 3  | 1
            1 < x < 2                      | 0
            (x and 5) + (0 or 7) + (not x) | 12
            max(1, x, 2) * 1e-1            | 0.3
            math.log(8, 2) + round(2.5)    | 5
            x / 0                          | 0
            sqrt(-1)                       | 0
            """)
    void followsPython(String text, double value) {
        assertThat(Formula.parse(text).evaluate(name -> name.equals("x") ? 3 : 0))
                .isCloseTo(value, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ncpus *      | column 8: expected a number, a name or '(', not the end
            ncpus mem    | column 7: expected an operator, not 'mem'
            (1 + 2       | column 7: expected ')', not the end
            2 ^ 3        | column 3: expected an operator, not '^'
            1 + sqr(2)   | column 5: unknown function sqr; did you mean sqrt?
            pow(2)       | column 1: pow cannot take 1 arguments
            1 if 2       | column 7: expected 'else', not the end
            """)
    void aFaultIsNamedWithItsColumn(String text, String hint) {
        assertThatThrownBy(() -> Formula.parse(text))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.hint()).isEqualTo(hint));
    }

    @Test
    void nestingIsLimitedAndLengthIsNot() {
        assertThat(Formula.parse("(".repeat(100) + "1" + ")".repeat(100)).evaluate(name -> 0))
                .isEqualTo(1);
        assertThat(Formula.parse("1+".repeat(100_000) + "1").evaluate(name -> 0))
                .isEqualTo(100_001);
        for (String opener : List.of("(", "-", "not ", "2**", "abs(", "1 if 1 else ")) {
            assertThatThrownBy(() -> Formula.parse(opener.repeat(50_000) + "1")).hasMessageContaining("at most 100");
        }
    }

    @Property(seed = "1", tries = 2000)
    void anyTextIsRefusedOrHasAFiniteValue(@ForAll("soup") String text) {
        try {
            assertThat(Formula.parse(text).evaluate(name -> 2)).isFinite();
        } catch (Refusal refusal) {
            assertThat(refusal.hint()).startsWith("column ");
        }
    }

    @Provide
    Arbitrary<String> soup() {
        return Arbitraries.of(
                        "1", "0", ".5", "1e999", "x", "(", ")", "+", "-", "*", "/", "%", "<", "=", ",", ".", " if ",
                        " else ", "log", "min", "é")
                .list()
                .ofMaxSize(7)
                .map(words -> String.join("", words));
    }
}
