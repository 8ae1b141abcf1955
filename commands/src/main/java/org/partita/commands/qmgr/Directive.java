package org.partita.commands.qmgr;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;

/** One thing that qmgr is asked to do. */
sealed interface Directive {
    /**
     * A directive about objects.
     *
     * @param names each is name, name@server, or @server for all of the kind
     * @param edits for create, set and unset
     * @param attributes for list and print; empty for all
     */
    record OnObjects(Verb verb, Kind kind, List<String> names, List<Edit> edits, List<String> attributes)
            implements Directive {}

    /**
     * Imports or exports a hook's program.
     *
     * @param type its content type
     * @param file - for stdin or stdout
     */
    record Transfer(Verb verb, String hook, String type, boolean base64, String file) implements Directive {}

    /** Asks for help, on one kind of object or in general. */
    record Help(@Nullable Kind kind) implements Directive {}

    /** Ends the session. */
    record Quit() implements Directive {}
}
