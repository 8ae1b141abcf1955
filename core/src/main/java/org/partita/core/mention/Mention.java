package org.partita.core.mention;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Spelling;
import org.partita.core.fairshare.Tariff;
import org.partita.core.policy.DynamicResource;
import org.partita.core.policy.FormulaTerm;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.SortKey;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;

/**
 * A setting that depends on a resource.
 *
 * @param alternatives the names other than resources that could stand in its place
 */
public record Mention(Attribute<?> attribute, String name, Need need, List<String> alternatives) {
    /** What the resource has to be. */
    public enum Need {
        TERM("a numeric or boolean resource", def -> def.type().isNumeric() || def.type() == ResourceType.BOOLEAN),
        NUMBER("a numeric resource", def -> def.type().isNumeric()),
        ON_NODES("a resource with the flag h", ResourceDef::isHostLevel),
        NUMBER_ON_NODES(
                "a numeric resource with the flag h",
                def -> def.isHostLevel() && def.type().isNumeric()),
        USED_UP_ON_NODES("a resource with the flag n or f", ResourceDef::isConsumedOnNodes),
        LABEL("a string or string_array resource with the flag h", ResourceDef::labelsNodes),
        JOB_WIDE("a resource without the flag h", def -> !def.isHostLevel()),
        USED_UP("a resource with the flag n, f or q", ResourceDef::isPooled);

        private final String text;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas above capture nothing.
        private final Predicate<ResourceDef> test;

        Need(String text, Predicate<ResourceDef> test) {
            this.text = text;
            this.test = test;
        }
    }

    /** Those of any kind of object. An attribute that its kind lacks has at most its default, which names built-ins. */
    public static Stream<Mention> in(Configured object) {
        Settings set = object.settings();
        List<String> terms =
                Stream.of(FormulaTerm.values()).map(FormulaTerm::text).toList();
        return Stream.of(
                        of(
                                set,
                                PolicyAttributes.JOB_SORT_FORMULA,
                                Need.TERM,
                                terms,
                                formula -> formula.names().stream()
                                        .filter(name -> FormulaTerm.named(name).isEmpty())),
                        of(set, Budget.FORMULA, Need.TERM, List.of(), formula -> formula.names().stream()),
                        of(
                                set,
                                PolicyAttributes.FAIRSHARE_USAGE,
                                Need.TERM,
                                List.of(Tariff.CPU_TIME),
                                formula -> formula.names().stream()),
                        of(
                                set,
                                PolicyAttributes.JOB_SORT_KEY,
                                Need.NUMBER,
                                SortKey.OF_JOBS,
                                keys -> keys.all().map(SortKey::name)),
                        of(
                                set,
                                PolicyAttributes.NODE_SORT_KEY,
                                Need.NUMBER_ON_NODES,
                                SortKey.OF_NODES,
                                keys -> keys.all().map(SortKey::name)),
                        of(
                                set,
                                PolicyAttributes.NODE_SORT_KEY,
                                Need.USED_UP_ON_NODES,
                                List.of(),
                                keys -> keys.all()
                                        .filter(key -> key.measure() != SortKey.Measure.TOTAL)
                                        .map(SortKey::name)),
                        of(set, PolicyAttributes.NODE_GROUP_KEY, Need.LABEL, List.of(), List::stream),
                        of(
                                set,
                                PolicyAttributes.SERVER_DYN_RES,
                                Need.JOB_WIDE,
                                List.of(),
                                programs -> programs.stream().map(DynamicResource::resource)),
                        of(set, Server.RELEASED_ON_SUSPEND, Need.USED_UP, List.of(), List::stream),
                        set.resources(Sched.MAX_RESV_RES).values().keySet().stream()
                                .map(name -> new Mention(Sched.MAX_RESV_RES, name, Need.USED_UP, List.of())),
                        set.resources(AccessRule.NODES_WITH).values().keySet().stream()
                                .map(name -> new Mention(AccessRule.NODES_WITH, name, Need.ON_NODES, List.of())))
                .flatMap(mentions -> mentions);
    }

    public boolean isServedBy(ResourceDef def) {
        return need.test.test(def);
    }

    /** Refuses an object that names a resource which does not exist or cannot serve. */
    public static void checkAll(Configured object, Catalog catalog) {
        in(object).forEach(mention -> mention.check(catalog));
    }

    private void check(Catalog catalog) {
        ResourceDef def = catalog.find(name).orElseThrow(() -> {
            Stream<String> usable = catalog.all().filter(this::isServedBy).map(ResourceDef::name);
            String hint = Spelling.hint(
                    name, Stream.concat(usable, alternatives.stream()).toList());
            return ErrorCode.UNKNOWN_RESOURCE
                    .about(name)
                    .because("in " + attribute.name() + (hint == null ? "" : "; " + hint));
        });
        if (!isServedBy(def)) {
            throw ErrorCode.BAD_VALUE.because(attribute.name() + ": " + def.name() + " is not " + need.text);
        }
    }

    private static <T> Stream<Mention> of(
            Settings settings,
            Attribute<T> attribute,
            Need need,
            List<String> alternatives,
            Function<T, Stream<String>> names) {
        return settings.find(attribute).stream()
                .flatMap(names)
                .filter(name -> !alternatives.contains(name))
                .map(name -> new Mention(attribute, name, need, alternatives));
    }
}
