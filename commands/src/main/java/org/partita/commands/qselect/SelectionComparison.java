package org.partita.commands.qselect;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/** A comparison of the form [subject][.op.]operand, as in ncpus.gt.4. */
record SelectionComparison(String subject, Operator operator, String operand) {
    enum Operator {
        EQ,
        NE,
        GE,
        GT,
        LE,
        LT
    }

    private static final Pattern FORM =
            Pattern.compile("([\\w-]*?)(?:\\.(eq|ne|ge|gt|le|lt)\\.|=)(.*)", Pattern.CASE_INSENSITIVE);

    /** Text with no operator is a test for equality with that text. */
    static SelectionComparison parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return new SelectionComparison("", Operator.EQ, text.strip());
        }
        Operator operator = parts.group(2) == null
                ? Operator.EQ
                : Operator.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
        return new SelectionComparison(parts.group(1), operator, parts.group(3));
    }

    /** Returns a predicate for values of the type that the parser reads. An absent value satisfies only .ne. */
    Predicate<Optional<String>> toPredicate(
            Function<String, Value> operandParser, Function<String, Value> valueParser) {
        Value wanted = operandParser.apply(operand);
        if (!(wanted instanceof Quantity) && operator != Operator.EQ && operator != Operator.NE) {
            throw ErrorCode.BAD_VALUE.because(subject + " is not a number, so it takes only .eq. and .ne.");
        }
        return text -> text.map(valueParser)
                .map(value -> isSatisfiedBy(compare(value, wanted)))
                .orElse(operator == Operator.NE);
    }

    private static int compare(Value value, Value wanted) {
        return value instanceof Quantity a && wanted instanceof Quantity b
                ? Long.compare(a.amount(), b.amount())
                : value.text().compareTo(wanted.text());
    }

    private boolean isSatisfiedBy(int order) {
        return switch (operator) {
            case EQ -> order == 0;
            case NE -> order != 0;
            case GE -> order >= 0;
            case GT -> order > 0;
            case LE -> order <= 0;
            case LT -> order < 0;
        };
    }
}
