package org.partita.core.policy;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Quantity;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * One item of a job's preempt_targets, which narrows the jobs that it may preempt.
 *
 * @param resource absent if the value names a queue
 */
public record PreemptTarget(@Nullable String resource, Value value) {
    private static final Pattern FORM = Pattern.compile("(?i)(?:queue|resource_list\\.([\\w-]+))\\s*=\\s*(.+)");

    /** Parses Queue=NAME or Resource_List.NAME=VALUE. Returns empty for NONE. */
    public static Optional<PreemptTarget> parse(String item, ResourceCatalog catalog) {
        if (item.equalsIgnoreCase("none")) {
            return Optional.empty();
        }
        Matcher parts = FORM.matcher(item);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE
                    .about("Resource_List." + BuiltInResources.PREEMPT_TARGETS)
                    .because("expected Queue=NAME, Resource_List.NAME=VALUE or NONE");
        }
        if (parts.group(1) == null) {
            return Optional.of(new PreemptTarget(null, new Text(parts.group(2))));
        }
        ResourceDef def = catalog.require(parts.group(1), "Resource_List." + parts.group(1));
        return Optional.of(new PreemptTarget(def.name(), def.type().parse(parts.group(2))));
    }

    /** Whether an item of -l is one more target of the resource before it, as in preempt_targets=Queue=a,Queue=b. */
    public static boolean continuesList(String resource, String item) {
        return resource.equalsIgnoreCase(BuiltInResources.PREEMPT_TARGETS)
                && item.matches("(?i)none|queue|resource_list\\..*");
    }

    public boolean matches(Job job) {
        Value own = resource == null
                ? new Text(job.queue())
                : job.request().resources().get(resource);
        if (own instanceof Quantity asked && value instanceof Quantity wanted) {
            return asked.amount() == wanted.amount();
        }
        return (own instanceof TextList items && value instanceof TextList wanted)
                ? items.items().containsAll(wanted.items())
                : value.equals(own);
    }
}
