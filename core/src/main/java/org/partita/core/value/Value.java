package org.partita.core.value;

/** The value of an attribute or a resource. */
public sealed interface Value permits Quantity, BooleanValue, Text, TextList {
    /** The value as PBS prints it. Parsing this text gives the same value. */
    String text();

    /**
     * Returns this value, or refuses it if it is beyond the bounds of its type. Bounds apply to input and not to
     * parsing as such, because sums and values stored by release 0.1.0 may be larger and must still be readable.
     */
    default Value requireInBounds() {
        return this;
    }
}
