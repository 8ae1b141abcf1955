package org.partita.core.attribute;

/** How an attribute's value appears in the REST API's JSON. */
public enum AttributeShape {
    /** A JSON boolean. */
    BOOLEAN,
    /** A JSON number. */
    NUMBER,
    /** A string, HH:MM:SS. */
    DURATION,
    /** A number of seconds since 1970. */
    TIME,
    /** A string. */
    TEXT,
    /** An array of strings. */
    LIST,
    /** An object by resource name. Longs, floats and booleans are native JSON; the other types are strings. */
    RESOURCES,
    /** An array of strings such as "[u:alice=2]". */
    LIMITS,
    /** An object of such arrays by resource name. */
    RESOURCE_LIMITS,
    /** An object of strings by variable name. */
    VARIABLES;

    /** Whether it is set one resource at a time, as attribute.resource. */
    public boolean isByResource() {
        return this == RESOURCES || this == RESOURCE_LIMITS;
    }
}
