package org.partita.core.mention;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.fairshare.UsageFormula;
import org.partita.core.policy.DynamicResource;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.SortFormulaVariable;
import org.partita.core.policy.SortKey;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;

/**
 * A reference to a resource by name in the value of an attribute.
 *
 * @param alternatives the names, other than resources, that would also be valid in its place
 */
public record ResourceReference(
        Attribute<?> attribute, String name, Requirement requirement, List<String> alternatives) {
    /** The kind of resource that the attribute needs. */
    public enum Requirement {
        FORMULA_TERM(
                "a numeric or boolean resource", def -> def.type().isNumeric() || def.type() == ResourceType.BOOLEAN),
        NUMERIC("a numeric resource", def -> def.type().isNumeric()),
        HOST_LEVEL("a resource with the flag h", ResourceDef::isHostLevel),
        NUMERIC_HOST_LEVEL(
                "a numeric resource with the flag h",
                def -> def.isHostLevel() && def.type().isNumeric()),
        CONSUMABLE_ON_NODES("a resource with the flag n or f", ResourceDef::isConsumedOnNodes),
        NODE_LABEL("a string or string_array resource with the flag h", ResourceDef::canGroupNodes),
        JOB_WIDE("a resource without the flag h", def -> !def.isHostLevel()),
        CONSUMABLE("a resource with the flag n, f or q", ResourceDef::isPooled);

        private final String text;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas above capture nothing.
        private final Predicate<ResourceDef> test;

        Requirement(String text, Predicate<ResourceDef> test) {
            this.text = text;
            this.test = test;
        }
    }

    /**
     * Returns the references in an object of any kind. An attribute that the object's kind lacks yields at most its
     * default, which names only built-in resources.
     */
    public static Stream<ResourceReference> allIn(ConfigObject object) {
        Settings set = object.settings();
        List<String> terms = Stream.of(SortFormulaVariable.values())
                .map(SortFormulaVariable::text)
                .toList();
        return Stream.of(
                        of(
                                set,
                                PolicyAttributes.JOB_SORT_FORMULA,
                                Requirement.FORMULA_TERM,
                                terms,
                                formula -> formula.names().stream()
                                        .filter(name ->
                                                SortFormulaVariable.named(name).isEmpty())),
                        of(
                                set,
                                Budget.FORMULA,
                                Requirement.FORMULA_TERM,
                                List.of(),
                                formula -> formula.names().stream()),
                        of(
                                set,
                                PolicyAttributes.FAIRSHARE_USAGE,
                                Requirement.FORMULA_TERM,
                                List.of(UsageFormula.CPU_TIME),
                                formula -> formula.names().stream()),
                        of(
                                set,
                                PolicyAttributes.JOB_SORT_KEY,
                                Requirement.NUMERIC,
                                SortKey.SPECIAL_JOB_KEYS,
                                keys -> keys.all().map(SortKey::name)),
                        of(
                                set,
                                PolicyAttributes.NODE_SORT_KEY,
                                Requirement.NUMERIC_HOST_LEVEL,
                                SortKey.SPECIAL_NODE_KEYS,
                                keys -> keys.all().map(SortKey::name)),
                        of(
                                set,
                                PolicyAttributes.NODE_SORT_KEY,
                                Requirement.CONSUMABLE_ON_NODES,
                                List.of(),
                                keys -> keys.all()
                                        .filter(key -> key.measure() != SortKey.Measure.TOTAL)
                                        .map(SortKey::name)),
                        of(set, PolicyAttributes.NODE_GROUP_KEY, Requirement.NODE_LABEL, List.of(), List::stream),
                        of(
                                set,
                                PolicyAttributes.SERVER_DYN_RES,
                                Requirement.JOB_WIDE,
                                List.of(),
                                programs -> programs.stream().map(DynamicResource::resource)),
                        of(set, Server.RELEASED_ON_SUSPEND, Requirement.CONSUMABLE, List.of(), List::stream),
                        set.resources(Sched.MAX_RESV_RES).values().keySet().stream()
                                .map(name -> new ResourceReference(
                                        Sched.MAX_RESV_RES, name, Requirement.CONSUMABLE, List.of())),
                        set.resources(AccessRule.NODES_WITH).values().keySet().stream()
                                .map(name -> new ResourceReference(
                                        AccessRule.NODES_WITH, name, Requirement.HOST_LEVEL, List.of())))
                .flatMap(references -> references);
    }

    public boolean isSatisfiedBy(ResourceDef def) {
        return requirement.test.test(def);
    }

    /** Refuses an object that refers to a resource that does not exist or is of the wrong kind. */
    public static void checkAll(ConfigObject object, ResourceCatalog catalog) {
        allIn(object).forEach(reference -> reference.check(catalog));
    }

    private void check(ResourceCatalog catalog) {
        ResourceDef def = catalog.find(name).orElseThrow(() -> {
            Stream<String> usable = catalog.all().filter(this::isSatisfiedBy).map(ResourceDef::name);
            String hint = SpellingSuggester.didYouMean(
                    name, Stream.concat(usable, alternatives.stream()).toList());
            return ErrorCode.UNKNOWN_RESOURCE
                    .about(name)
                    .because("in " + attribute.name() + (hint == null ? "" : "; " + hint));
        });
        if (!isSatisfiedBy(def)) {
            throw ErrorCode.BAD_VALUE.because(attribute.name() + ": " + def.name() + " is not " + requirement.text);
        }
    }

    private static <T> Stream<ResourceReference> of(
            Settings settings,
            Attribute<T> attribute,
            Requirement requirement,
            List<String> alternatives,
            Function<T, Stream<String>> names) {
        return settings.find(attribute).stream()
                .flatMap(names)
                .filter(name -> !alternatives.contains(name))
                .map(name -> new ResourceReference(attribute, name, requirement, alternatives));
    }
}
