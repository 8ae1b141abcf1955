package org.partita.core.formula;

import java.util.Map;
import java.util.function.DoubleBinaryOperator;

/** Python's binary operators, by level of precedence. */
final class FormulaOperators {
    static final Map<String, DoubleBinaryOperator> OR = Map.of("or", (a, b) -> a != 0 ? a : b);
    static final Map<String, DoubleBinaryOperator> AND = Map.of("and", (a, b) -> a == 0 ? a : b);
    static final Map<String, DoubleBinaryOperator> COMPARISONS = Map.of(
            "<", (a, b) -> a < b ? 1 : 0,
            "<=", (a, b) -> a <= b ? 1 : 0,
            ">", (a, b) -> a > b ? 1 : 0,
            ">=", (a, b) -> a >= b ? 1 : 0,
            "==", (a, b) -> a == b ? 1 : 0,
            "!=", (a, b) -> a != b ? 1 : 0);
    static final Map<String, DoubleBinaryOperator> SUMS = Map.of("+", Double::sum, "-", (a, b) -> a - b);
    static final Map<String, DoubleBinaryOperator> PRODUCTS = Map.of(
            "*", (a, b) -> a * b,
            "/", (a, b) -> a / b,
            "//", (a, b) -> Math.floor(a / b),
            "%", (a, b) -> a - b * Math.floor(a / b));

    private FormulaOperators() {}
}
