package org.partita.core.formula;

import java.util.Collections;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Size;
import org.partita.core.value.Value;

/** A parsed formula. Names match in any letter case, and are given to the caller in lower case. */
public final class Formula {
    /** A node of a formula's expression tree. */
    interface Expression {
        double evaluate(ToDoubleFunction<String> names);
    }

    private static final double BYTES_PER_KILOBYTE = 1024;

    private final String text;
    private final Expression root;
    private final Set<String> names;

    Formula(String text, Expression root, Set<String> names) {
        this.text = text;
        this.root = root;
        this.names = Collections.unmodifiableSet(names);
    }

    /** Parses a formula. A malformed one is refused, with the column of the error. */
    public static Formula parse(String text) {
        return new FormulaParser(text).parse();
    }

    /**
     * Converts a resource's value for use in a formula: sizes to kilobytes, durations to seconds, True to 1, and text
     * or an absent value to 0.
     */
    public static double numericValue(@Nullable Value value) {
        if (value instanceof Size size) {
            return size.bytes() / BYTES_PER_KILOBYTE;
        }
        if (value instanceof DecimalValue decimalValue) {
            return decimalValue.number().doubleValue();
        }
        if (value instanceof Quantity quantity) {
            return (double) quantity.amount();
        }
        return value instanceof BooleanValue booleanValue && booleanValue.on() ? 1 : 0;
    }

    public String text() {
        return text;
    }

    /** Returns the names that the formula uses, in the order of their first appearance. */
    public Set<String> names() {
        return names;
    }

    /** As in PBS, a formula that has no finite value, as after a division by zero, gives 0. */
    public double evaluate(ToDoubleFunction<String> values) {
        double result = root.evaluate(values);
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        return Double.isFinite(result) ? result + 0.0 : 0;
    }
}
