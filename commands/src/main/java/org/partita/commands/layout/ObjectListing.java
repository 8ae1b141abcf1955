package org.partita.commands.layout;

import java.util.List;
import java.util.function.Function;

/** Prints objects with all their fields, each as it arrives. */
public interface ObjectListing {
    /** Call this once, before the first object. */
    default void begin(String server) {}

    void add(String name, List<ListingField> fields);

    default void end() {}

    /** Prints a whole listing at once. */
    default void print(String server, List<ApiObject> objects, Function<ApiObject, List<ListingField>> fields) {
        begin(server);
        objects.forEach(object -> add(object.name(), fields.apply(object)));
        end();
    }
}
