package org.partita.commands.qmgr;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.TerminalText;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Prints qmgr's errors and warnings, and tracks its exit status, which is that of the last failure. */
final class QmgrErrorReporter {
    private static final Set<ErrorCode> ALREADY_EXISTS = EnumSet.of(
            ErrorCode.QUEUE_EXISTS,
            ErrorCode.NODE_EXISTS,
            ErrorCode.SCHED_EXISTS,
            ErrorCode.PARTITION_EXISTS,
            ErrorCode.DUPLICATE);

    private final CommandContext context;
    private int exitStatus;

    /**
     * The create directives that were refused because the object exists. They count as failures only if no directive
     * follows, so that a dump can be loaded into a new cluster.
     */
    private final Map<String, Refusal> deferredRefusals = new LinkedHashMap<>();

    QmgrErrorReporter(CommandContext context) {
        this.context = context;
    }

    void nextDirective() {
        deferredRefusals
                .keySet()
                .forEach(object -> warn(object, "it exists already, and keeps whatever is not set anew"));
        deferredRefusals.clear();
    }

    /** Returns the exit status. */
    int finish() {
        deferredRefusals.forEach(this::reportRefusal);
        return exitStatus;
    }

    boolean shouldAbort() {
        return exitStatus != 0 && context.arguments().has(Qmgr.ABORT);
    }

    void fail(int status, String lines) {
        exitStatus = status;
        print(lines);
    }

    void reportRefusal(QmgrDirective.OnObjects directive, String object, Refusal refusal) {
        boolean answersAtOnce = context.arguments().has(Qmgr.ABORT)
                || (context.invocation().terminal().isStdinTty()
                        && !context.arguments().has(Qmgr.DIRECTIVES));
        if (ALREADY_EXISTS.contains(refusal.code()) && directive.edits().isEmpty() && !answersAtOnce) {
            deferredRefusals.put(object, refusal);
        } else {
            fail(
                    directive.verb() == DirectiveVerb.LIST || directive.verb() == DirectiveVerb.PRINT
                            ? 1
                            : refusal.code().exitCode(),
                    formatRefusal(object, refusal));
        }
    }

    void reportRefusal(String object, Refusal refusal) {
        fail(refusal.code().exitCode(), formatRefusal(object, refusal));
    }

    private static String formatRefusal(String object, Refusal refusal) {
        return withObjectPrefix(object, String.valueOf(refusal.getMessage())) + "\nqmgr: Error ("
                + refusal.code().number() + ") returned from server";
    }

    void warn(String object, String warning) {
        print(withObjectPrefix(object, "Warning: " + warning));
    }

    private static String withObjectPrefix(String object, String text) {
        return TerminalText.escapeControls("qmgr obj=" + object + " svr=default: " + text);
    }

    private void print(String lines) {
        if (!context.arguments().has(Qmgr.QUIET)) {
            context.writeStderr(lines + "\n");
        }
    }
}
