package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.formula.Formula;

class FormulaFuzzTest {
    @ValueSource(
            strings = {
                "1 + ncpus * -3 ** 2 - 4 // 8 % 1e-1",
                "math.log(8, 2) + max(1, x, round(2.5)) / sqrt(pow(x, .5))",
                "1 if not 1 < x <= 2 and y != 0 or z == 1 else (2)"
            })
    @Timeout(FuzzChecks.TIMEOUT_SECONDS)
    @FuzzTest
    void hasAFiniteValueOrIsRefused(@NotNull String input) {
        String text = FuzzChecks.sometimesInflated(input);
        FuzzChecks.tryParse(() -> Formula.parse(text))
                .ifPresent(
                        formula -> assertThat(formula.evaluate(String::length)).isFinite());
        FuzzChecks.assertRoundTrip(text, Formula::parse, Formula::text);
    }
}
