package org.partita.core.json;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a type that is stored or sent as JSON, or an enum whose constants are stored or sent as text. A test compares the
 * names in it, and in all that it contains, with a golden file. A type with an {@link ApiSchema} is pinned already.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface PinnedFormat {
    /** The format's name in the golden file: where it is found, a slash, and what it is. */
    String value();
}
