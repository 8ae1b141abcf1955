package org.partita.commands.qstat;

import java.util.List;
import java.util.Optional;
import org.partita.commands.layout.ApiObject;
import org.partita.core.attribute.Attribute;

/** One way to show jobs. */
interface JobLayout {
    /** Returns the attributes that this layout reads. */
    List<Attribute<?>> requiredAttributes();

    /** Call this once, before the first job. */
    default void begin(String server, Optional<String> comment) {}

    void add(ApiObject job);

    void end();
}
