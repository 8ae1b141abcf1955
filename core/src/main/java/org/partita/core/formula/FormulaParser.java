package org.partita.core.formula;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleBinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.partita.core.error.InputLimit;
import org.partita.core.formula.Formula.Expression;

/**
 * A recursive descent parser for Python's numeric expressions. Chains such as a+b+c are parsed and evaluated in loops,
 * so only nesting uses stack.
 */
final class FormulaParser {
    private static final Pattern NUMBER = Pattern.compile("\\.?\\d");
    private static final Pattern NAME = Pattern.compile("[a-z_]");
    private static final Set<String> KEYWORDS = Set.of("if", "else", "and", "or", "not");

    private record ChainStep(DoubleBinaryOperator operator, Expression operand) {}

    private final String text;
    private final FormulaTokenizer tokens;
    private final Set<String> names = new LinkedHashSet<>();
    private int depth = -1;

    FormulaParser(String text) {
        this.text = text.strip();
        tokens = new FormulaTokenizer(this.text);
    }

    Formula parse() {
        Expression root = expression();
        if (!tokens.peek().isEmpty()) {
            throw tokens.unexpected("an operator");
        }
        return new Formula(text, root, names);
    }

    private Expression expression() {
        return nested(() -> {
            Expression then = disjunction();
            if (!tokens.skipIfPresent("if")) {
                return then;
            }
            Expression condition = disjunction();
            tokens.expect("else");
            Expression otherwise = expression();
            return values -> (condition.evaluate(values) != 0 ? then : otherwise).evaluate(values);
        });
    }

    private Expression disjunction() {
        return chain(FormulaOperators.OR, () -> chain(FormulaOperators.AND, this::negation));
    }

    private Expression negation() {
        if (!tokens.skipIfPresent("not")) {
            return comparison();
        }
        Expression operand = nested(this::negation);
        return values -> operand.evaluate(values) == 0 ? 1 : 0;
    }

    /** Parses a chained comparison. As in Python, {@code a < b < c} compares b with both of its neighbours. */
    private Expression comparison() {
        Supplier<Expression> sum =
                () -> chain(FormulaOperators.SUMS, () -> chain(FormulaOperators.PRODUCTS, this::signed));
        Expression first = sum.get();
        List<ChainStep> steps = chainSteps(FormulaOperators.COMPARISONS, sum);
        return steps.isEmpty()
                ? first
                : values -> {
                    double left = first.evaluate(values);
                    for (ChainStep step : steps) {
                        double right = step.operand().evaluate(values);
                        if (step.operator().applyAsDouble(left, right) == 0) {
                            return 0;
                        }
                        left = right;
                    }
                    return 1;
                };
    }

    private Expression signed() {
        if (tokens.skipIfPresent("-")) {
            Expression operand = nested(this::signed);
            return values -> -operand.evaluate(values);
        }
        if (tokens.skipIfPresent("+")) {
            return nested(this::signed);
        }
        Expression base = atom();
        if (!tokens.skipIfPresent("**")) {
            return base;
        }
        Expression exponent = nested(this::signed);
        return values -> Math.pow(base.evaluate(values), exponent.evaluate(values));
    }

    private Expression atom() {
        if (tokens.skipIfPresent("(")) {
            Expression inner = expression();
            tokens.expect(")");
            return inner;
        }
        if (NUMBER.matcher(tokens.peek()).lookingAt()) {
            double number = Double.parseDouble(tokens.take());
            return values -> number;
        }
        if (!NAME.matcher(tokens.peek()).lookingAt() || KEYWORDS.contains(tokens.peek())) {
            throw tokens.unexpected("a number, a name or '('");
        }
        int column = tokens.column();
        String name = tokens.take().replaceFirst("^math\\.", "");
        if (tokens.skipIfPresent("(")) {
            return FormulaFunctions.call(name, arguments(), column);
        }
        return FormulaFunctions.constant(name).orElseGet(() -> {
            names.add(name);
            return values -> values.applyAsDouble(name);
        });
    }

    private List<Expression> arguments() {
        List<Expression> arguments = new ArrayList<>();
        do {
            arguments.add(expression());
        } while (tokens.skipIfPresent(","));
        tokens.expect(")");
        return arguments;
    }

    private Expression chain(Map<String, DoubleBinaryOperator> operators, Supplier<Expression> operand) {
        Expression first = operand.get();
        List<ChainStep> steps = chainSteps(operators, operand);
        return steps.isEmpty()
                ? first
                : values -> {
                    double result = first.evaluate(values);
                    for (ChainStep step : steps) {
                        result = step.operator()
                                .applyAsDouble(result, step.operand().evaluate(values));
                    }
                    return result;
                };
    }

    private List<ChainStep> chainSteps(Map<String, DoubleBinaryOperator> operators, Supplier<Expression> operand) {
        List<ChainStep> steps = new ArrayList<>();
        while (operators.containsKey(tokens.peek())) {
            steps.add(new ChainStep(requireNonNull(operators.get(tokens.take())), operand.get()));
        }
        return steps;
    }

    private Expression nested(Supplier<Expression> part) {
        InputLimit.FORMULA_DEPTH.check(++depth);
        Expression expression = part.get();
        depth--;
        return expression;
    }
}
