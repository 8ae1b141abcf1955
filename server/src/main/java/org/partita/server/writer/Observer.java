package org.partita.server.writer;

import java.util.List;
import org.partita.server.machine.Step;

/** Acts on what the writer has committed. */
public interface Observer {
    /** Adds to a step what must be committed together with it. It may not refuse. */
    default void decided(Step step) {}

    /** The read view has just taken these changes. Their commands have yet to be answered. */
    void committed(List<Committed> changes);

    /** The read view was loaded anew, and may hold changes that were never announced. */
    void reloaded();

    /** Commands that were decided and never committed have been undone, and are about to be decided again. The read view is unchanged. */
    default void rolledBack() {}

    /** The term is over, and nothing can be committed until the next. */
    default void lapsed() {}

    /** Another server may have taken over, so the read view counts for nothing until it is loaded anew. */
    default void retired() {}
}
