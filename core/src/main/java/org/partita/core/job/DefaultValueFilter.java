package org.partita.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;

/**
 * A Jackson filter that omits the default values, which most jobs have, from JSON. Jackson omits each value that this
 * object equals, and an absent field is read back as its default.
 */
final class DefaultValueFilter {
    @Override
    public boolean equals(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.longValue() == 0;
        }
        return value == null
                || List.of().equals(value)
                || Holds.NONE.equals(value)
                || FailedStarts.NONE.equals(value)
                || ChildSummary.NONE.equals(value)
                || Dependencies.NONE.equals(value)
                || Settings.NONE.equals(value);
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
