package org.partita.core.limit;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;

/** Every attribute that sets a limit, with the older ones that each stand for one entry of a family. */
public final class LimitAttributes {
    /** An older attribute: a number of jobs, or an amount of each resource. */
    record Older(Attribute<?> attribute, Family family, Holder holder) {}

    private static final Holder EACH_USER = new Holder(Holder.Type.USER, Holder.GENERIC);
    private static final Holder EACH_GROUP = new Holder(Holder.Type.GROUP, Holder.GENERIC);

    static final List<Older> OLDER = List.of(
            jobs("max_queuable", Family.QUEUED, Holder.EVERYONE),
            jobs("max_running", Family.RUN, Holder.EVERYONE),
            jobs("max_user_run", Family.RUN, EACH_USER),
            jobs("max_group_run", Family.RUN, EACH_GROUP),
            jobs("max_user_run_soft", Family.RUN_SOFT, EACH_USER),
            jobs("max_group_run_soft", Family.RUN_SOFT, EACH_GROUP),
            resources("max_user_res", Family.RUN, EACH_USER),
            resources("max_group_res", Family.RUN, EACH_GROUP),
            resources("max_user_res_soft", Family.RUN_SOFT, EACH_USER),
            resources("max_group_res_soft", Family.RUN_SOFT, EACH_GROUP));

    private LimitAttributes() {}

    public static List<Attribute<?>> all() {
        return Stream.of(Family.values()).flatMap(LimitAttributes::of).toList();
    }

    public static Stream<Attribute<?>> of(Family family) {
        return Stream.concat(
                Stream.of(family.jobs(), family.resources()),
                OLDER.stream().filter(older -> older.family() == family).map(Older::attribute));
    }

    private static Older jobs(String name, Family family, Holder holder) {
        return older(name, AttributeType.integer(0, Integer.MAX_VALUE), family.jobs(), family, holder);
    }

    private static Older resources(String name, Family family, Holder holder) {
        return older(name, AttributeType.RESOURCES, family.resources(), family, holder);
    }

    private static Older older(String name, AttributeType<?> type, Attribute<?> newer, Family family, Holder holder) {
        String help = "The older form of " + newer.name() + " for " + holder.text();
        return new Older(Attribute.settable(name, type, help).setBy(Role.OPERATOR), family, holder);
    }
}
