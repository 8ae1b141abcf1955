package org.partita.core.job;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;

/** A filter for Jackson, which leaves out the values that it equals: those that most jobs have, and that absence stands for. */
final class Blank {
    @Override
    public boolean equals(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.longValue() == 0;
        }
        return value == null
                || List.of().equals(value)
                || Holds.NONE.equals(value)
                || FailedStarts.NONE.equals(value)
                || Members.NONE.equals(value)
                || Dependencies.NONE.equals(value)
                || Settings.NONE.equals(value);
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
