package org.partita.core.json;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Names and describes a type in the OpenAPI document. Every type that a route takes or gives needs one. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface ApiSchema {
    /** Generated clients name their classes after it, so it stays the same once it is released. */
    String name();

    String description();
}
