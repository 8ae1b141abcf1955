package org.partita.commands.qmgr;

import org.partita.commands.command.Call;
import org.partita.core.syntax.Failure;

/** Runs directives line by line, and keeps the exit status. */
final class Session {
    private final Statements statements = new Statements();
    private final Call call;
    private final Report report;
    private final Interpreter interpreter;
    private final HookPrograms programs;
    private final Leftovers leftovers;
    private boolean quit;

    Session(Call call) {
        this.call = call;
        this.report = new Report(call);
        this.leftovers = new Leftovers(report);
        this.interpreter = new Interpreter(call, report);
        this.programs = new HookPrograms(call, report);
    }

    void accept(String line) {
        if (!programs.takes(line)) {
            statements.accept(line).forEach(this::run);
        }
    }

    boolean isContinued() {
        return statements.isContinued();
    }

    boolean isOver() {
        return quit || report.aborts();
    }

    /** Forgets a directive that is still being typed. */
    void cancel() {
        statements.finish();
        programs.cancel();
    }

    /** Returns the exit status. */
    int finish() {
        statements.finish().forEach(this::run);
        programs.finish();
        return report.finish();
    }

    private void run(String text) {
        if (isOver()) {
            return;
        }
        if (text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0) {
            throw new Failure(1, "the input is not UTF-8 text; save it as UTF-8");
        }
        if (call.arguments().has(Qmgr.ECHO)) {
            call.out().line(text);
        }
        report.nextDirective();
        try {
            Directive directive = DirectiveParser.parse(text);
            if (directive instanceof Directive.Help help) {
                call.out().print(help.kind() == null ? Manual.general() : Manual.attributes(help.kind()));
            } else if (directive instanceof Directive.Transfer transfer) {
                programs.run(transfer);
            } else if (directive instanceof Directive.OnObjects onObjects
                    && !call.arguments().has(Qmgr.CHECK)) {
                leftovers.screen(onObjects).ifPresent(interpreter::run);
            }
            quit = directive instanceof Directive.Quit;
        } catch (SyntaxError e) {
            report.fail(e.exitCode(), "qmgr: " + e.getMessage());
        }
        call.out().flush();
    }
}
