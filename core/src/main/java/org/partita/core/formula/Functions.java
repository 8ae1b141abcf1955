package org.partita.core.formula;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;
import org.partita.core.error.Spelling;
import org.partita.core.formula.Formula.Term;

/** The functions and constants of Python that a formula may use. */
final class Functions {
    private static final Map<String, Double> CONSTANTS = Map.of("pi", Math.PI, "e", Math.E, "true", 1.0, "false", 0.0);

    private static final Map<String, DoubleUnaryOperator> OF_ONE = Map.ofEntries(
            Map.entry("abs", Math::abs),
            Map.entry("fabs", Math::abs),
            Map.entry("ceil", Math::ceil),
            Map.entry("floor", Math::floor),
            Map.entry("round", Math::rint),
            Map.entry("int", Functions::truncate),
            Map.entry("trunc", Functions::truncate),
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
    private static final Map<String, DoubleBinaryOperator> OF_TWO = Map.of(
            "pow", Math::pow,
            "log", (x, base) -> Math.log(x) / Math.log(base),
            "fmod", (a, b) -> a % b,
            "round", (x, digits) -> Math.rint(x * Math.pow(10, digits)) / Math.pow(10, digits));
    private static final Map<String, DoubleBinaryOperator> OF_MANY = Map.of("min", Math::min, "max", Math::max);

    private Functions() {}

    static Optional<Term> constant(String name) {
        return Optional.ofNullable(CONSTANTS.get(name)).map(number -> values -> number);
    }

    static Term call(String name, List<Term> arguments, int column) {
        Term first = arguments.get(0);
        DoubleUnaryOperator unary = OF_ONE.get(name);
        if (unary != null && arguments.size() == 1) {
            return values -> unary.applyAsDouble(first.value(values));
        }
        DoubleBinaryOperator fold =
                arguments.size() == 2 ? OF_TWO.getOrDefault(name, OF_MANY.get(name)) : OF_MANY.get(name);
        if (fold != null && arguments.size() >= 2) {
            return values -> arguments.stream()
                    .mapToDouble(term -> term.value(values))
                    .reduce(fold)
                    .orElseThrow();
        }
        List<String> known = Stream.of(OF_ONE, OF_TWO, OF_MANY)
                .flatMap(table -> table.keySet().stream())
                .sorted()
                .toList();
        if (known.contains(name)) {
            throw Tokens.fault(column, name + " cannot take " + arguments.size() + " arguments");
        }
        String hint = Spelling.hint(name, known);
        throw Tokens.fault(column, "unknown function " + name + (hint == null ? "" : "; " + hint));
    }

    private static double truncate(double x) {
        return x < 0 ? Math.ceil(x) : Math.floor(x);
    }
}
