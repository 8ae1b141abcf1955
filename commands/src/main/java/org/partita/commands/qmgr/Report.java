package org.partita.commands.qmgr;

import java.util.EnumSet;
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

    /** Counts only until another directive follows, so that what print wrote can be replayed over objects that exist. */
    private int alreadyExists;

    Report(Call call) {
        this.call = call;
    }

    void nextDirective() {
        alreadyExists = 0;
    }

    int status() {
        return alreadyExists != 0 ? alreadyExists : failure;
    }

    boolean aborts() {
        return status() != 0 && call.arguments().has(Qmgr.ABORT);
    }

    void fail(int status, String lines) {
        failure = status;
        print(lines);
    }

    void refused(Directive.OnObjects directive, String object, Refusal refusal) {
        ErrorCode code = refusal.code();
        if (ALREADY_EXISTS.contains(code) && directive.edits().isEmpty()) {
            alreadyExists = code.exitCode();
        } else {
            failure = directive.verb() == Verb.LIST || directive.verb() == Verb.PRINT ? 1 : code.exitCode();
        }
        print(object, refusal);
    }

    void refused(String object, Refusal refusal) {
        failure = refusal.code().exitCode();
        print(object, refusal);
    }

    private void print(String object, Refusal refusal) {
        print(about(object, String.valueOf(refusal.getMessage())) + "\nqmgr: Error ("
                + refusal.code().number() + ") returned from server");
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
