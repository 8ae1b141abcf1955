package org.partita.commands.qmgr;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Lines;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Words qmgr's errors and warnings, and works out its exit status: that of the last failure. */
final class Report {
    private static final Set<ErrorCode> ALREADY_EXISTS = EnumSet.of(
            ErrorCode.QUEUE_EXISTS,
            ErrorCode.NODE_EXISTS,
            ErrorCode.SCHED_EXISTS,
            ErrorCode.PARTITION_EXISTS,
            ErrorCode.DUPLICATE);

    private final Call call;
    private int failure;

    /** Creations of what exists. They fail only if no directive follows, so that a dump can be loaded over a new cluster. */
    private final Map<String, Refusal> existing = new LinkedHashMap<>();

    Report(Call call) {
        this.call = call;
    }

    void nextDirective() {
        existing.keySet().forEach(object -> warn(object, "it exists already, and keeps whatever is not set anew"));
        existing.clear();
    }

    /** Returns the exit status. */
    int finish() {
        existing.forEach(this::refused);
        return failure;
    }

    boolean aborts() {
        return failure != 0 && call.arguments().has(Qmgr.ABORT);
    }

    void fail(int status, String lines) {
        failure = status;
        print(lines);
    }

    void refused(Directive.OnObjects directive, String object, Refusal refusal) {
        boolean answersAtOnce = call.arguments().has(Qmgr.ABORT)
                || (call.invocation().terminal().isStdin() && !call.arguments().has(Qmgr.DIRECTIVES));
        if (ALREADY_EXISTS.contains(refusal.code()) && directive.edits().isEmpty() && !answersAtOnce) {
            existing.put(object, refusal);
        } else {
            fail(
                    directive.verb() == Verb.LIST || directive.verb() == Verb.PRINT
                            ? 1
                            : refusal.code().exitCode(),
                    lines(object, refusal));
        }
    }

    void refused(String object, Refusal refusal) {
        fail(refusal.code().exitCode(), lines(object, refusal));
    }

    private static String lines(String object, Refusal refusal) {
        return about(object, String.valueOf(refusal.getMessage())) + "\nqmgr: Error ("
                + refusal.code().number() + ") returned from server";
    }

    void warn(String object, String warning) {
        print(about(object, "Warning: " + warning));
    }

    private static String about(String object, String text) {
        return Lines.visible("qmgr obj=" + object + " svr=default: " + text);
    }

    private void print(String lines) {
        if (!call.arguments().has(Qmgr.QUIET)) {
            call.error(lines + "\n");
        }
    }
}
