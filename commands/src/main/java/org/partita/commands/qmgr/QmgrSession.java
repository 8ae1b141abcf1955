package org.partita.commands.qmgr;

import org.partita.commands.command.CommandContext;
import org.partita.core.syntax.CommandFailure;

/** Runs directives line by line, and keeps the exit status. */
final class QmgrSession {
    private final DirectiveSplitter splitter = new DirectiveSplitter();
    private final CommandContext context;
    private final QmgrErrorReporter errors;
    private final DirectiveExecutor executor;
    private final HookImportExport hookImportExport;
    private final ConfigDumpFilter dumpFilter;
    private boolean quit;

    QmgrSession(CommandContext context) {
        this.context = context;
        this.errors = new QmgrErrorReporter(context);
        this.dumpFilter = new ConfigDumpFilter(errors);
        this.executor = new DirectiveExecutor(context, errors);
        this.hookImportExport = new HookImportExport(context, errors);
    }

    void accept(String line) {
        if (!hookImportExport.consumeProgramLine(line)) {
            splitter.accept(line).forEach(this::run);
        }
    }

    boolean isContinued() {
        return splitter.isContinued();
    }

    boolean isFinished() {
        return quit || errors.shouldAbort();
    }

    /** Discards a directive that is still being typed. */
    void cancel() {
        splitter.finish();
        hookImportExport.cancel();
    }

    /** Returns the exit status. */
    int finish() {
        splitter.finish().forEach(this::run);
        hookImportExport.finish();
        return errors.finish();
    }

    private void run(String text) {
        if (isFinished()) {
            return;
        }
        if (text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0) {
            throw new CommandFailure(1, "the input is not UTF-8 text; save it as UTF-8");
        }
        if (context.arguments().has(Qmgr.ECHO)) {
            context.out().line(text);
        }
        errors.nextDirective();
        try {
            QmgrDirective directive = QmgrDirectiveParser.parse(text);
            if (directive instanceof QmgrDirective.Help help) {
                context.out().print(help.kind() == null ? QmgrHelp.general() : QmgrHelp.attributes(help.kind()));
            } else if (directive instanceof QmgrDirective.HookTransfer transfer) {
                hookImportExport.run(transfer);
            } else if (directive instanceof QmgrDirective.OnObjects onObjects
                    && !context.arguments().has(Qmgr.CHECK)) {
                dumpFilter.filter(onObjects).ifPresent(executor::run);
            }
            quit = directive instanceof QmgrDirective.Quit;
        } catch (DirectiveSyntaxError e) {
            errors.fail(e.exitCode(), "qmgr: " + e.getMessage());
        }
        context.out().flush();
    }
}
