package org.partita.core.value;

/** The value of an attribute or a resource. */
public sealed interface Value permits Quantity, Flag, Text, TextList {
    /** The value as PBS prints it. Parsing this text gives the same value. */
    String text();

    /**
     * Refuses a value that is beyond the bounds of its type. They hold for what someone gives, and not for parsing as such, since sums
     * and what 0.1.0 stored may be larger and still have to be read.
     */
    default Value bounded() {
        return this;
    }
}
