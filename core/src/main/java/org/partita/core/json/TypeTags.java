package org.partita.core.json;

import com.fasterxml.jackson.annotation.JsonTypeName;

/** The tags that tell the cases of a sealed type apart in JSON, metrics and file names. */
public final class TypeTags {
    private TypeTags() {}

    /** Throws if the type declares no tag. Jackson would use the name of the class, which a rename would change. */
    public static String of(Class<?> type) {
        JsonTypeName tag = type.getAnnotation(JsonTypeName.class);
        if (tag == null || tag.value().isEmpty()) {
            throw new IllegalStateException(type.getName() + " needs a @JsonTypeName");
        }
        return tag.value();
    }
}
