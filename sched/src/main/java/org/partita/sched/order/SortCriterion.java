package org.partita.sched.order;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.function.Function;

/** One criterion for sorting jobs, with a function that describes a job's value under it. */
record SortCriterion(String name, Comparator<Candidate> order, Function<Candidate, String> describe) {
    private static final MathContext DISPLAY_PRECISION = new MathContext(6);

    static String formatNumber(double value) {
        if (!Double.isFinite(value)) {
            return "infinite";
        }
        BigDecimal exact = BigDecimal.valueOf(value);
        return (value == Math.rint(value) ? exact : exact.round(DISPLAY_PRECISION))
                .stripTrailingZeros()
                .toPlainString();
    }
}
