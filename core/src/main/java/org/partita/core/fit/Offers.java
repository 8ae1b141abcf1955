package org.partita.core.fit;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Flag;
import org.partita.core.value.Quantity;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/** Whether what is offered meets what is asked, at any level. */
public final class Offers {
    private Offers() {}

    /**
     * Compares a resource that is not used up. A number needs at least that much, a boolean that is unset is false, and
     * each string asked for must be among those offered.
     */
    public static boolean meets(@Nullable Value offered, Value asked) {
        if (asked instanceof Quantity quantity) {
            return quantity.amount() <= (offered instanceof Quantity has ? has.amount() : 0);
        }
        if (asked instanceof Flag flag) {
            return flag.on() == (offered instanceof Flag has && has.on());
        }
        return offered != null && strings(offered).containsAll(strings(asked));
    }

    /** The same for what a node offers. */
    public static boolean meets(String resource, @Nullable Value offered, Value asked) {
        return meets(offered == null ? null : comparable(resource, offered), comparable(resource, asked));
    }

    /** A node's value, or a chunk's, in the form in which the two are compared. Hosts' names have no letter case. */
    public static Value comparable(String resource, Value value) {
        return resource.equals(BuiltIn.HOST) ? new Text(value.text().toLowerCase(Locale.ROOT)) : value;
    }

    /** Explains a failed {@link #meets}. */
    public static Reason mismatch(Reason.Level level, String resource, @Nullable Value offered, Value asked) {
        if (asked instanceof Quantity quantity) {
            return shortfall(level, resource, quantity, offered, 0);
        }
        String unset = asked instanceof Flag ? "False" : "";
        return new Reason.Mismatch(level, resource, asked.text(), offered == null ? unset : offered.text());
    }

    /** Says that less is free than was asked for. */
    public static Reason shortfall(
            Reason.Level level, String resource, Quantity asked, @Nullable Value offered, long assigned) {
        Quantity total = offered instanceof Quantity has ? has : asked.withAmount(0);
        Quantity free = total.withAmount(Math.max(0, total.amount() - assigned));
        return new Reason.Insufficient(level, resource, asked, free, total);
    }

    static List<String> strings(Value value) {
        return value instanceof TextList list ? list.items() : List.of(value.text());
    }
}
