package org.partita.core.formula;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.formula.Formula.Expression;

/** The functions and constants of Python that a formula may use. */
final class FormulaFunctions {
    private static final Map<String, Double> CONSTANTS = Map.of("pi", Math.PI, "e", Math.E, "true", 1.0, "false", 0.0);

    private static final Map<String, DoubleUnaryOperator> UNARY = Map.ofEntries(
            Map.entry("abs", Math::abs),
            Map.entry("fabs", Math::abs),
            Map.entry("ceil", Math::ceil),
            Map.entry("floor", Math::floor),
            Map.entry("round", Math::rint),
            Map.entry("int", FormulaFunctions::truncate),
            Map.entry("trunc", FormulaFunctions::truncate),
            Map.entry("float", x -> x),
            Map.entry("sqrt", Math::sqrt),
            Map.entry("exp", Math::exp),
            Map.entry("log", Math::log),
            Map.entry("log10", Math::log10),
            Map.entry("log1p", Math::log1p),
            Map.entry("log2", x -> Math.log(x) / Math.log(2)),
            Map.entry("sin", Math::sin),
            Map.entry("cos", Math::cos),
            Map.entry("tan", Math::tan),
            Map.entry("atan", Math::atan),
            Map.entry("tanh", Math::tanh));
    private static final Map<String, DoubleBinaryOperator> BINARY = Map.of(
            "pow", Math::pow,
            "log", (x, base) -> Math.log(x) / Math.log(base),
            "fmod", (a, b) -> a % b,
            "round", (x, digits) -> Math.rint(x * Math.pow(10, digits)) / Math.pow(10, digits));
    private static final Map<String, DoubleBinaryOperator> VARIADIC = Map.of("min", Math::min, "max", Math::max);

    private FormulaFunctions() {}

    static Optional<Expression> constant(String name) {
        return Optional.ofNullable(CONSTANTS.get(name)).map(number -> values -> number);
    }

    static Expression call(String name, List<Expression> arguments, int column) {
        Expression first = arguments.get(0);
        DoubleUnaryOperator unary = UNARY.get(name);
        if (unary != null && arguments.size() == 1) {
            return values -> unary.applyAsDouble(first.evaluate(values));
        }
        DoubleBinaryOperator fold =
                arguments.size() == 2 ? BINARY.getOrDefault(name, VARIADIC.get(name)) : VARIADIC.get(name);
        if (fold != null && arguments.size() >= 2) {
            return values -> arguments.stream()
                    .mapToDouble(expression -> expression.evaluate(values))
                    .reduce(fold)
                    .orElseThrow();
        }
        List<String> known = Stream.of(UNARY, BINARY, VARIADIC)
                .flatMap(table -> table.keySet().stream())
                .sorted()
                .toList();
        if (known.contains(name)) {
            throw FormulaTokenizer.syntaxError(column, name + " cannot take " + arguments.size() + " arguments");
        }
        String hint = SpellingSuggester.didYouMean(name, known);
        throw FormulaTokenizer.syntaxError(column, "unknown function " + name + (hint == null ? "" : "; " + hint));
    }

    private static double truncate(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }
}
