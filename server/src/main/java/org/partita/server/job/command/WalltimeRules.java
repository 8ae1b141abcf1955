package org.partita.server.job.command;

import static org.partita.core.resource.BuiltInResources.MAX_WALLTIME;
import static org.partita.core.resource.BuiltInResources.MIN_WALLTIME;
import static org.partita.core.resource.BuiltInResources.SOFT_WALLTIME;
import static org.partita.core.resource.BuiltInResources.WALLTIME;

import java.util.Set;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * Keeps a job's walltime resources consistent. A job has either a walltime, with an optional soft_walltime within it,
 * or a shrink-to-fit range from which its scheduler chooses.
 */
final class WalltimeRules {
    private static final Set<String> RANGE = Set.of(MIN_WALLTIME, MAX_WALLTIME);
    private static final Set<String> FIXED = Set.of(WALLTIME, SOFT_WALLTIME);

    private WalltimeRules() {}

    /**
     * Returns the defaults, falling back on the maximums, without those that would contradict what the job requests.
     */
    static Resources applicableDefaults(Resources given, Resources defaults, Resources max) {
        Resources all = defaults.withDefaults(max.without(MIN_WALLTIME));
        boolean shrinks = given.has(MIN_WALLTIME)
                || (all.has(MIN_WALLTIME) && given.filter(FIXED::contains).isEmpty());
        if (shrinks) {
            return all.filter(name -> !FIXED.contains(name))
                    .withDefaults(withRangeBounds(max).filter(MAX_WALLTIME::equals));
        }
        Resources fixed = all.filter(name -> !RANGE.contains(name));
        return exceeds(given.withDefaults(fixed), SOFT_WALLTIME, WALLTIME) ? fixed.without(SOFT_WALLTIME) : fixed;
    }

    /** A bound on walltime also applies to min_walltime and max_walltime. */
    static Resources withRangeBounds(Resources bounds) {
        Value walltime = bounds.get(WALLTIME);
        return walltime == null
                ? bounds
                : bounds.withDefaults(
                        Resources.NONE.with(MIN_WALLTIME, walltime).with(MAX_WALLTIME, walltime));
    }

    /** Returns the job's previous resources, without the walltimes that contradict the changes. */
    static Resources withoutConflicts(Resources previous, Resources changes) {
        Set<String> replaced = changes.has(MIN_WALLTIME) ? FIXED : changes.has(WALLTIME) ? RANGE : Set.of();
        return previous.filter(name -> !replaced.contains(name));
    }

    static void check(Resources asked) {
        if (asked.has(MAX_WALLTIME) && !asked.has(MIN_WALLTIME)) {
            throw refusal(MAX_WALLTIME, "it needs min_walltime");
        }
        if (asked.has(MIN_WALLTIME) && !asked.filter(FIXED::contains).isEmpty()) {
            throw refusal(MIN_WALLTIME, "it cannot be used with walltime or soft_walltime");
        }
        requireAtMost(asked, MIN_WALLTIME, MAX_WALLTIME);
        requireAtMost(asked, SOFT_WALLTIME, WALLTIME);
    }

    private static void requireAtMost(Resources asked, String lesser, String greater) {
        if (exceeds(asked, lesser, greater)) {
            throw refusal(
                    lesser,
                    "it may be at most " + greater + ", which is " + new DurationValue(asked.amount(greater)).text());
        }
    }

    private static boolean exceeds(Resources asked, String lesser, String greater) {
        return asked.has(greater) && asked.amount(lesser) > asked.amount(greater);
    }

    private static Refusal refusal(String resource, String cause) {
        return ErrorCode.BAD_VALUE.about("Resource_List." + resource).because(cause);
    }
}
