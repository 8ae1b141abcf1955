package org.partita.server.machine.job;

import static org.partita.core.resource.BuiltIn.MAX_WALLTIME;
import static org.partita.core.resource.BuiltIn.MIN_WALLTIME;
import static org.partita.core.resource.BuiltIn.SOFT_WALLTIME;
import static org.partita.core.resource.BuiltIn.WALLTIME;

import java.util.Set;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;
import org.partita.core.value.Value;

/** A job has a walltime and perhaps a soft one within it, or else a range from which its scheduler chooses. */
final class Walltimes {
    private static final Set<String> RANGE = Set.of(MIN_WALLTIME, MAX_WALLTIME);
    private static final Set<String> FIXED = Set.of(WALLTIME, SOFT_WALLTIME);

    private Walltimes() {}

    /** The defaults, with the maximums as the last of them, less those that would contradict what a job asks for. */
    static Resources defaults(Resources given, Resources defaults, Resources most) {
        Resources all = defaults.orElse(most.without(MIN_WALLTIME));
        boolean shrinks = given.has(MIN_WALLTIME)
                || (all.has(MIN_WALLTIME) && given.only(FIXED::contains).isEmpty());
        if (shrinks) {
            return all.only(name -> !FIXED.contains(name)).orElse(bounds(most).only(MAX_WALLTIME::equals));
        }
        Resources fixed = all.only(name -> !RANGE.contains(name));
        return exceeds(given.orElse(fixed), SOFT_WALLTIME, WALLTIME) ? fixed.without(SOFT_WALLTIME) : fixed;
    }

    /** A bound on walltime is one on both ends of a range, too. */
    static Resources bounds(Resources bounds) {
        Value walltime = bounds.get(WALLTIME);
        return walltime == null
                ? bounds
                : bounds.orElse(Resources.NONE.with(MIN_WALLTIME, walltime).with(MAX_WALLTIME, walltime));
    }

    /** Of what a job had, that which does not contradict some changes. */
    static Resources compatible(Resources had, Resources changes) {
        Set<String> replaced = changes.has(MIN_WALLTIME) ? FIXED : changes.has(WALLTIME) ? RANGE : Set.of();
        return had.only(name -> !replaced.contains(name));
    }

    static void check(Resources asked) {
        if (asked.has(MAX_WALLTIME) && !asked.has(MIN_WALLTIME)) {
            throw refusal(MAX_WALLTIME, "it needs min_walltime");
        }
        if (asked.has(MIN_WALLTIME) && !asked.only(FIXED::contains).isEmpty()) {
            throw refusal(MIN_WALLTIME, "it cannot be used with walltime or soft_walltime");
        }
        requireAtMost(asked, MIN_WALLTIME, MAX_WALLTIME);
        requireAtMost(asked, SOFT_WALLTIME, WALLTIME);
    }

    private static void requireAtMost(Resources asked, String lesser, String greater) {
        if (exceeds(asked, lesser, greater)) {
            throw refusal(
                    lesser, "it may be at most " + greater + ", which is " + new Span(asked.amount(greater)).text());
        }
    }

    private static boolean exceeds(Resources asked, String lesser, String greater) {
        return asked.has(greater) && asked.amount(lesser) > asked.amount(greater);
    }

    private static Refusal refusal(String resource, String cause) {
        return ErrorCode.BAD_VALUE.about("Resource_List." + resource).because(cause);
    }
}
