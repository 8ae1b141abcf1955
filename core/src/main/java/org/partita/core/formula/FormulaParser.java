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
import org.partita.core.error.Limit;
import org.partita.core.formula.Formula.Term;

/** Reads Python's expressions over numbers. Chains such as a+b+c are loops, so only nesting takes stack. */
final class FormulaParser {
    private static final Pattern NUMBER = Pattern.compile("\\.?\\d");
    private static final Pattern NAME = Pattern.compile("[a-z_]");
    private static final Set<String> KEYWORDS = Set.of("if", "else", "and", "or", "not");

    private record Link(DoubleBinaryOperator operator, Term operand) {}

    private final String text;
    private final Tokens tokens;
    private final Set<String> names = new LinkedHashSet<>();
    private int depth = -1;

    FormulaParser(String text) {
        this.text = text.strip();
        tokens = new Tokens(this.text);
    }

    Formula parse() {
        Term root = expression();
        if (!tokens.peek().isEmpty()) {
            throw tokens.unexpected("an operator");
        }
        return new Formula(text, root, names);
    }

    private Term expression() {
        return nested(() -> {
            Term then = disjunction();
            if (!tokens.skip("if")) {
                return then;
            }
            Term condition = disjunction();
            tokens.expect("else");
            Term otherwise = expression();
            return values -> (condition.value(values) != 0 ? then : otherwise).value(values);
        });
    }

    private Term disjunction() {
        return chain(Operators.OR, () -> chain(Operators.AND, this::negation));
    }

    private Term negation() {
        if (!tokens.skip("not")) {
            return comparison();
        }
        Term operand = nested(this::negation);
        return values -> operand.value(values) == 0 ? 1 : 0;
    }

    /** a < b < c compares b with both of its neighbours. */
    private Term comparison() {
        Supplier<Term> sum = () -> chain(Operators.SUMS, () -> chain(Operators.PRODUCTS, this::signed));
        Term first = sum.get();
        List<Link> links = links(Operators.COMPARISONS, sum);
        return links.isEmpty()
                ? first
                : values -> {
                    double left = first.value(values);
                    for (Link link : links) {
                        double right = link.operand().value(values);
                        if (link.operator().applyAsDouble(left, right) == 0) {
                            return 0;
                        }
                        left = right;
                    }
                    return 1;
                };
    }

    private Term signed() {
        if (tokens.skip("-")) {
            Term operand = nested(this::signed);
            return values -> -operand.value(values);
        }
        if (tokens.skip("+")) {
            return nested(this::signed);
        }
        Term base = atom();
        if (!tokens.skip("**")) {
            return base;
        }
        Term exponent = nested(this::signed);
        return values -> Math.pow(base.value(values), exponent.value(values));
    }

    private Term atom() {
        if (tokens.skip("(")) {
            Term inner = expression();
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
        if (tokens.skip("(")) {
            return Functions.call(name, arguments(), column);
        }
        return Functions.constant(name).orElseGet(() -> {
            names.add(name);
            return values -> values.applyAsDouble(name);
        });
    }

    private List<Term> arguments() {
        List<Term> arguments = new ArrayList<>();
        do {
            arguments.add(expression());
        } while (tokens.skip(","));
        tokens.expect(")");
        return arguments;
    }

    private Term chain(Map<String, DoubleBinaryOperator> operators, Supplier<Term> operand) {
        Term first = operand.get();
        List<Link> links = links(operators, operand);
        return links.isEmpty()
                ? first
                : values -> {
                    double result = first.value(values);
                    for (Link link : links) {
                        result = link.operator()
                                .applyAsDouble(result, link.operand().value(values));
                    }
                    return result;
                };
    }

    private List<Link> links(Map<String, DoubleBinaryOperator> operators, Supplier<Term> operand) {
        List<Link> links = new ArrayList<>();
        while (operators.containsKey(tokens.peek())) {
            links.add(new Link(requireNonNull(operators.get(tokens.take())), operand.get()));
        }
        return links;
    }

    private Term nested(Supplier<Term> part) {
        Limit.FORMULA_DEPTH.check(++depth);
        Term term = part.get();
        depth--;
        return term;
    }
}
