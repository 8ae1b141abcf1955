package org.partita.core.limit;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;

/**
 * Every attribute that sets a limit, including PBS's old-style ones, each of which stands for one entry of a new-style
 * limit.
 */
public final class LimitAttributes {
    /** An old-style limit attribute: a number of jobs, or an amount of each resource. */
    record LegacyLimit(Attribute<?> attribute, LimitKind kind, LimitEntity entity) {}

    private static final LimitEntity EACH_USER = new LimitEntity(LimitEntity.Type.USER, LimitEntity.GENERIC);
    private static final LimitEntity EACH_GROUP = new LimitEntity(LimitEntity.Type.GROUP, LimitEntity.GENERIC);

    static final List<LegacyLimit> LEGACY_LIMITS = List.of(
            legacyJobLimit("max_queuable", LimitKind.QUEUED, LimitEntity.EVERYONE),
            legacyJobLimit("max_running", LimitKind.RUN, LimitEntity.EVERYONE),
            legacyJobLimit("max_user_run", LimitKind.RUN, EACH_USER),
            legacyJobLimit("max_group_run", LimitKind.RUN, EACH_GROUP),
            legacyJobLimit("max_user_run_soft", LimitKind.RUN_SOFT, EACH_USER),
            legacyJobLimit("max_group_run_soft", LimitKind.RUN_SOFT, EACH_GROUP),
            legacyResourceLimit("max_user_res", LimitKind.RUN, EACH_USER),
            legacyResourceLimit("max_group_res", LimitKind.RUN, EACH_GROUP),
            legacyResourceLimit("max_user_res_soft", LimitKind.RUN_SOFT, EACH_USER),
            legacyResourceLimit("max_group_res_soft", LimitKind.RUN_SOFT, EACH_GROUP));

    private LimitAttributes() {}

    public static List<Attribute<?>> all() {
        return Stream.of(LimitKind.values()).flatMap(LimitAttributes::of).toList();
    }

    public static Stream<Attribute<?>> of(LimitKind kind) {
        return Stream.concat(
                Stream.of(kind.jobsAttribute(), kind.resourcesAttribute()),
                LEGACY_LIMITS.stream().filter(legacy -> legacy.kind() == kind).map(LegacyLimit::attribute));
    }

    private static LegacyLimit legacyJobLimit(String name, LimitKind kind, LimitEntity entity) {
        return legacy(name, AttributeType.integer(0, Integer.MAX_VALUE), kind.jobsAttribute(), kind, entity);
    }

    private static LegacyLimit legacyResourceLimit(String name, LimitKind kind, LimitEntity entity) {
        return legacy(name, AttributeType.RESOURCES, kind.resourcesAttribute(), kind, entity);
    }

    private static LegacyLimit legacy(
            String name, AttributeType<?> type, Attribute<?> newer, LimitKind kind, LimitEntity entity) {
        String help = "The older form of " + newer.name() + " for " + entity.text();
        return new LegacyLimit(Attribute.settable(name, type, help).setBy(Role.OPERATOR), kind, entity);
    }
}
