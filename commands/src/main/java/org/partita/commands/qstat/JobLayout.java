package org.partita.commands.qstat;

import java.util.List;
import java.util.Optional;
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;

/** One way to show jobs. */
interface JobLayout {
    /** The attributes that it reads. */
    List<Attribute<?>> needs();

    /** Call this once, before the first job. */
    default void begin(String server, Optional<String> comment) {}

    void add(Status job);

    void end();
}
