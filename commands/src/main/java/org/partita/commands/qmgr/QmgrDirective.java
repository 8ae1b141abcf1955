package org.partita.commands.qmgr;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;

/** One parsed qmgr directive. */
sealed interface QmgrDirective {
    /**
     * A directive about objects.
     *
     * @param names each is name, name@server, or @server for all objects of the kind
     * @param edits the changes, for create, set and unset
     * @param attributes the attributes to show, for list and print; empty for all
     */
    record OnObjects(
            DirectiveVerb verb, ObjectKind kind, List<String> names, List<AttributeEdit> edits, List<String> attributes)
            implements QmgrDirective {}

    /**
     * Imports or exports a hook's program.
     *
     * @param type its content type
     * @param file a path, or - for stdin or stdout
     */
    record HookTransfer(DirectiveVerb verb, String hook, String type, boolean base64, String file)
            implements QmgrDirective {}

    /** Asks for help, on one kind of object or in general. */
    record Help(@Nullable ObjectKind kind) implements QmgrDirective {}

    /** Ends the session. */
    record Quit() implements QmgrDirective {}
}
