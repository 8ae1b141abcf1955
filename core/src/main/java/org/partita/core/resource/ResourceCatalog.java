package org.partita.core.resource;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/** The resources of one cluster, built in and custom. Names match in any letter case. */
public final class ResourceCatalog {
    private final Map<String, ResourceDef> byLowerCaseName = new LinkedHashMap<>();

    public ResourceCatalog(Collection<ResourceDef> custom) {
        Stream.of(BuiltInResources.FIXED, BuiltInResources.REDEFINABLE, custom)
                .flatMap(Collection::stream)
                .forEach(def -> byLowerCaseName.put(def.name().toLowerCase(Locale.ROOT), def));
    }

    public Stream<ResourceDef> all() {
        return byLowerCaseName.values().stream();
    }

    public Optional<ResourceDef> find(String name) {
        return Optional.ofNullable(byLowerCaseName.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns the resource, or throws a refusal that names it as the caller wrote it, such as Resource_List.foo. */
    public ResourceDef require(String name, String written) {
        return find(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_RESOURCE.about(written).because(hint(name)));
    }

    public @Nullable String hint(String unknownName) {
        return BuiltInResources.whyUnsupported(unknownName)
                .orElse(SpellingSuggester.didYouMean(
                        unknownName, all().map(ResourceDef::name).toList()));
    }

    /** The value of a resource whose name is written in any letter case. */
    public @Nullable Value valueIn(Resources resources, String name) {
        return find(name).map(def -> resources.get(def.name())).orElse(null);
    }

    public boolean is(String name, Predicate<ResourceDef> test) {
        return find(name).filter(test).isPresent();
    }

    /** Keeps the resources whose definitions pass the test. */
    public Resources filter(Resources resources, Predicate<ResourceDef> test) {
        return resources.filter(name -> is(name, test));
    }
}
