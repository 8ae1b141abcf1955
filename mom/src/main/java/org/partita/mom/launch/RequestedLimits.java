package org.partita.mom.launch;

import java.util.Locale;
import java.util.Map;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.mom.config.ProcessLimit;

/** The resources that limit each of a job's processes. One that a site has given another type means something else. */
final class RequestedLimits {
    /** Each with its name in limits.conf. */
    private static final Map<String, String> SIZES =
            Map.of(BuiltIn.FILE, "fsize", BuiltIn.PMEM, "rss", BuiltIn.PVMEM, "as");

    private RequestedLimits() {}

    static void describe(Resources requested, Fields order) {
        requested.values().forEach((written, value) -> {
            String name = written.toLowerCase(Locale.ROOT);
            if (value instanceof Size size && SIZES.containsKey(name)) {
                add(order, SIZES.get(name), size.bytes());
            } else if (value instanceof Span span && name.equals(BuiltIn.PCPUT) && span.seconds() > 0) {
                // The soft limit sends SIGXCPU, by which the shepherd knows the cause. The hard one sends SIGKILL.
                order.add("rlimit", new ProcessLimit("cpu", span.seconds(), span.seconds() + 1).text());
                order.add("pcput", span.seconds());
            } else if (value instanceof Count nice && name.equals(BuiltIn.NICE)) {
                order.add("nice", Math.max(-20, Math.min(19, nice.amount())));
            }
        });
    }

    /** Templates write 0 for no limit, and no process could run within it. */
    private static void add(Fields order, String limit, long amount) {
        if (amount > 0) {
            order.add("rlimit", new ProcessLimit(limit, amount, amount).text());
        }
    }
}
