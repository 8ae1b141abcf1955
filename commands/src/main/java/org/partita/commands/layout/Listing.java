package org.partita.commands.layout;

import java.util.List;
import java.util.function.Function;

/** Prints objects with all their fields, each as it arrives. */
public interface Listing {
    /** Call this once, before the first object. */
    default void begin(String server) {}

    void add(String name, List<Field> fields);

    default void end() {}

    /** The whole listing at once. */
    default void print(String server, List<Status> objects, Function<Status, List<Field>> fields) {
        begin(server);
        objects.forEach(object -> add(object.name(), fields.apply(object)));
        end();
    }
}
