package org.partita.core.value;

/** The value of an attribute or a resource. */
public sealed interface Value permits Quantity, Flag, Text, TextList {
    /** The value as PBS prints it. Parsing this text gives the same value. */
    String text();
}
