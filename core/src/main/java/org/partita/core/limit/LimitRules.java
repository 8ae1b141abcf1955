package org.partita.core.limit;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitAttributes.LegacyLimit;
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
        for (LimitKind kind : LimitKind.values()) {
            settings.find(kind.jobsAttribute()).ifPresent(list -> add(kind, null, list.limits()));
            settings.resources(kind.resourcesAttribute())
                    .values()
                    .forEach((name, list) -> catalog.find(name)
                            .map(def -> LimitList.parse(list.text(), def.type()::parse))
                            .ifPresent(parsed -> add(kind, name, parsed.limits())));
        }
        for (LegacyLimit legacy : LimitAttributes.LEGACY_LIMITS) {
            addLegacy(legacy, null, settings.value(legacy.attribute()));
            settings.resources(legacy.attribute()).values().forEach((name, max) -> addLegacy(legacy, name, max));
        }
    }

    public boolean has(LimitKind kind) {
        return rules.containsKey(kind);
    }

    /** Every limit as it was set. */
    public List<Quota> all() {
        List<Quota> all = new ArrayList<>();
        rules.forEach((kind, ofKind) -> {
            for (Rule rule : ofKind) {
                rule.limits().forEach((entity, max) -> {
                    boolean generic = entity.name().equals(LimitEntity.GENERIC);
                    all.add(new Quota(kind, queue, entity, rule.resource(), max, generic));
                });
            }
        });
        return all;
    }

    /** Adds the limits that apply to a job. An entity's own limit replaces the generic one. */
    public void collect(LimitKind kind, Job job, List<Quota> quotas) {
        for (Rule rule : rules.getOrDefault(kind, List.of())) {
            for (LimitEntity entity : LimitEntity.allOf(job)) {
                Quantity own = rule.limits().get(entity);
                Quantity max = own == null ? rule.limits().get(entity.generic()) : own;
                if (max != null) {
                    quotas.add(new Quota(kind, queue, entity, rule.resource(), max, own == null));
                }
            }
        }
    }

    private void addLegacy(LegacyLimit legacy, @Nullable String resource, @Nullable Value value) {
        if (value instanceof Quantity max) {
            add(legacy.kind(), resource, Map.of(legacy.entity(), max));
        }
    }

    private void add(LimitKind kind, @Nullable String resource, Map<LimitEntity, Quantity> limits) {
        rules.computeIfAbsent(kind, absent -> new ArrayList<>()).add(new Rule(resource, limits));
    }
}
