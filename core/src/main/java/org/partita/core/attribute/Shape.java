package org.partita.core.attribute;

/** How an attribute's value appears in the REST API's JSON. */
public enum Shape {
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
    /** An object of strings by variable name. */
    VARIABLES
}
