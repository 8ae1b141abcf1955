package org.partita.core.limit;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Job;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/** The limits of one queue or of the server, parsed. */
public final class LimitRules {
    private record Rule(@Nullable String resource, Map<LimitEntity, Quantity> limits) {}

    private final @Nullable String queue;
    private final Map<LimitKind, List<Rule>> rules = new EnumMap<>(LimitKind.class);

    /** The queue is null for the server's limits. */
    public LimitRules(@Nullable String queue, Settings settings, ResourceCatalog catalog) {
        this.queue = queue;
        for (LimitKind limitKind : LimitKind.values()) {
            settings.find(limitKind.jobsAttribute()).ifPresent(list -> add(limitKind, null, list.limits()));
            settings.resources(limitKind.resourcesAttribute())
                    .values()
                    .forEach((name, list) -> catalog.find(name)
                            .ifPresent(def -> add(
                                    limitKind,
                                    name,
                                    LimitList.parse(list.text(), def.type()::parse)
                                            .limits())));
        }
        for (LimitAttributes.LegacyLimit legacyLimit : LimitAttributes.LEGACY_LIMITS) {
            addLegacy(legacyLimit, null, settings.value(legacyLimit.attribute()));
            settings.resources(legacyLimit.attribute())
                    .values()
                    .forEach((name, max) -> addLegacy(legacyLimit, name, max));
        }
    }

    public boolean has(LimitKind limitKind) {
        return rules.containsKey(limitKind);
    }

    /** Every limit as it was set. */
    public List<Quota> all() {
        List<Quota> all = new ArrayList<>();
        rules.forEach((limitKind, ofFamily) -> ofFamily.forEach(rule -> rule.limits()
                .forEach((limitEntity, max) -> all.add(new Quota(
                        limitKind,
                        queue,
                        limitEntity,
                        rule.resource(),
                        max,
                        limitEntity.name().equals(LimitEntity.GENERIC))))));
        return all;
    }

    /** Adds the limits that apply to a job. An entity's own limit replaces the generic one. */
    public void collect(LimitKind limitKind, Job job, List<Quota> quotas) {
        for (Rule rule : rules.getOrDefault(limitKind, List.of())) {
            for (LimitEntity limitEntity : LimitEntity.allOf(job)) {
                Quantity own = rule.limits().get(limitEntity);
                Quantity max = own == null ? rule.limits().get(limitEntity.generic()) : own;
                if (max != null) {
                    quotas.add(new Quota(limitKind, queue, limitEntity, rule.resource(), max, own == null));
                }
            }
        }
    }

    private void addLegacy(LimitAttributes.LegacyLimit legacyLimit, @Nullable String resource, @Nullable Value value) {
        if (value instanceof Quantity max) {
            add(legacyLimit.limitKind(), resource, Map.of(legacyLimit.limitEntity(), max));
        }
    }

    private void add(LimitKind limitKind, @Nullable String resource, Map<LimitEntity, Quantity> limits) {
        rules.computeIfAbsent(limitKind, absent -> new ArrayList<>()).add(new Rule(resource, limits));
    }
}
