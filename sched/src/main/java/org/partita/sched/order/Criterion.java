package org.partita.sched.order;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.function.Function;

/** One rule of the order of jobs, and how to show a job's value of it. */
record Criterion(String name, Comparator<Turn> order, Function<Turn, String> value) {
    private static final MathContext SHOWN = new MathContext(6);

    static String number(double value) {
        if (!Double.isFinite(value)) {
            return "infinite";
        }
        BigDecimal exact = BigDecimal.valueOf(value);
        return (value == Math.rint(value) ? exact : exact.round(SHOWN))
                .stripTrailingZeros()
                .toPlainString();
    }
}
