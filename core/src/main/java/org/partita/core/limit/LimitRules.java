package org.partita.core.limit;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Job;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/** The limits of one queue or of the server, parsed. */
public final class LimitRules {
    private record Rule(@Nullable String resource, Map<Holder, Quantity> limits) {}

    private final @Nullable String queue;
    private final Map<Family, List<Rule>> rules = new EnumMap<>(Family.class);

    /** Takes no queue for the server's settings. */
    public LimitRules(@Nullable String queue, Settings settings, Catalog catalog) {
        this.queue = queue;
        for (Family family : Family.values()) {
            settings.find(family.jobs()).ifPresent(list -> add(family, null, list.limits()));
            settings.resources(family.resources())
                    .values()
                    .forEach((name, list) -> catalog.find(name)
                            .ifPresent(def -> add(
                                    family,
                                    name,
                                    LimitList.parse(list.text(), def.type()::parse)
                                            .limits())));
        }
        for (LimitAttributes.Older older : LimitAttributes.OLDER) {
            addOlder(older, null, settings.value(older.attribute()));
            settings.resources(older.attribute()).values().forEach((name, most) -> addOlder(older, name, most));
        }
    }

    public boolean has(Family family) {
        return rules.containsKey(family);
    }

    /** Every limit as it was set. */
    public List<Quota> all() {
        List<Quota> all = new ArrayList<>();
        rules.forEach((family, ofFamily) -> ofFamily.forEach(rule -> rule.limits()
                .forEach((holder, most) -> all.add(new Quota(
                        family,
                        queue,
                        holder,
                        rule.resource(),
                        most,
                        holder.name().equals(Holder.GENERIC))))));
        return all;
    }

    /** Adds the limits that fall on a job. A holder's own limit replaces the generic one. */
    public void collect(Family family, Job job, List<Quota> quotas) {
        for (Rule rule : rules.getOrDefault(family, List.of())) {
            for (Holder holder : Holder.allOf(job)) {
                Quantity own = rule.limits().get(holder);
                Quantity most = own == null ? rule.limits().get(holder.generic()) : own;
                if (most != null) {
                    quotas.add(new Quota(family, queue, holder, rule.resource(), most, own == null));
                }
            }
        }
    }

    private void addOlder(LimitAttributes.Older older, @Nullable String resource, @Nullable Value value) {
        if (value instanceof Quantity most) {
            add(older.family(), resource, Map.of(older.holder(), most));
        }
    }

    private void add(Family family, @Nullable String resource, Map<Holder, Quantity> limits) {
        rules.computeIfAbsent(family, absent -> new ArrayList<>()).add(new Rule(resource, limits));
    }
}
