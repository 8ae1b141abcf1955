package org.partita.core.policy;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The names that job_sort_formula may use besides resources. */
public enum SortFormulaVariable {
    QUEUE_PRIORITY,
    JOB_PRIORITY,
    ELIGIBLE_TIME,
    FAIRSHARE_PERC,
    FAIRSHARE_TREE_USAGE,
    FAIRSHARE_FACTOR;

    public static Optional<SortFormulaVariable> named(String name) {
        String spelled = name.equals("fair_share_perc") ? FAIRSHARE_PERC.text() : name;
        return Stream.of(values()).filter(term -> term.text().equals(spelled)).findFirst();
    }

    public String text() {
        return name().toLowerCase(Locale.ROOT);
    }
}
