package org.partita.mom.launch;

import java.util.Locale;
import java.util.Map;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.mom.config.ProcessLimit;

/**
 * Turns requested resources into limits on each of a job's processes. A resource that a site has defined with another
 * type means something else, and is ignored.
 */
final class RequestedProcessLimits {
    /** Maps each size resource to its name in limits.conf. */
    private static final Map<String, String> RLIMIT_BY_RESOURCE =
            Map.of(BuiltInResources.FILE, "fsize", BuiltInResources.PMEM, "rss", BuiltInResources.PVMEM, "as");

    private RequestedProcessLimits() {}

    static void addTo(Resources requested, ShepherdFields order) {
        requested.values().forEach((written, value) -> {
            String name = written.toLowerCase(Locale.ROOT);
            if (value instanceof Size size && RLIMIT_BY_RESOURCE.containsKey(name)) {
                add(order, RLIMIT_BY_RESOURCE.get(name), size.bytes());
            } else if (value instanceof DurationValue duration
                    && name.equals(BuiltInResources.PCPUT)
                    && duration.seconds() > 0) {
                // The soft limit sends SIGXCPU, by which the shepherd knows the cause. The hard one sends SIGKILL.
                order.add("rlimit", new ProcessLimit("cpu", duration.seconds(), duration.seconds() + 1).text());
                order.add("pcput", duration.seconds());
            } else if (value instanceof IntegerValue nice && name.equals(BuiltInResources.NICE)) {
                order.add("nice", Math.max(-20, Math.min(19, nice.amount())));
            }
        });
    }

    /** Job templates write 0 for no limit, and no process could run under a limit of 0. */
    private static void add(ShepherdFields order, String limit, long amount) {
        if (amount > 0) {
            order.add("rlimit", new ProcessLimit(limit, amount, amount).text());
        }
    }
}
