package org.partita.core.formula;

import java.util.Collections;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.partita.core.value.Flag;
import org.partita.core.value.Quantity;
import org.partita.core.value.Real;
import org.partita.core.value.Size;
import org.partita.core.value.Value;

/** A parsed formula. Names match in any letter case, and are given to the caller in lower case. */
public final class Formula {
    /** A part of a formula. */
    interface Term {
        double value(ToDoubleFunction<String> names);
    }

    private static final double BYTES_A_KILOBYTE = 1024;

    private final String text;
    private final Term root;
    private final Set<String> names;

    Formula(String text, Term root, Set<String> names) {
        this.text = text;
        this.root = root;
        this.names = Collections.unmodifiableSet(names);
    }

    /** Refuses a malformed formula with the column of its fault. */
    public static Formula parse(String text) {
        return new FormulaParser(text).parse();
    }

    /** How a resource counts in a formula: sizes in kilobytes, durations in seconds, True as 1, and text or nothing as 0. */
    public static double number(@Nullable Value value) {
        if (value instanceof Size size) {
            return size.bytes() / BYTES_A_KILOBYTE;
        }
        if (value instanceof Real real) {
            return real.number().doubleValue();
        }
        if (value instanceof Quantity quantity) {
            return (double) quantity.amount();
        }
        return value instanceof Flag flag && flag.on() ? 1 : 0;
    }

    public String text() {
        return text;
    }

    /** In the order in which they first appear. */
    public Set<String> names() {
        return names;
    }

    /** As in PBS, a formula that has no finite value, as after a division by zero, gives 0. */
    public double evaluate(ToDoubleFunction<String> values) {
        double result = root.value(values);
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        return Double.isFinite(result) ? result + 0.0 : 0;
    }
}
