package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.layout.TerminalText;
import org.partita.core.api.Api;
import org.partita.core.api.HookProgram;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Script;

/** Imports and exports hook programs, and prints the import directive that would restore a hook's program. */
final class HookImportExport {
    static final String CONTENT_TYPE = "application/x-executable";
    static final String BASE64 = "base64";
    static final String STANDARD_STREAM = "-";

    /** This is enough for the largest program in base64, with its line ends. */
    private static final int MAX_ENCODED_BYTES = 2 * InputLimit.HOOK_BYTES.max();

    private static final int LINE_LENGTH = 76;

    private final CommandContext context;
    private final QmgrErrorReporter errors;
    private final StringBuilder lines = new StringBuilder();
    private QmgrDirective.@Nullable HookTransfer pendingImport;

    HookImportExport(CommandContext context, QmgrErrorReporter errors) {
        this.context = context;
        this.errors = errors;
    }

    /** A blank line ends the program, as in PBS's output. */
    static void printImport(ApiClient client, OutputPrinter out, String hook) {
        byte[] program = fetch(client, hook);
        if (program.length > 0) {
            out.line(String.join(" ", "import hook", hook, CONTENT_TYPE, BASE64, STANDARD_STREAM))
                    .line(new String(encode(program), UTF_8));
        }
    }

    void run(QmgrDirective.HookTransfer transfer) {
        boolean amongDirectives = transfer.verb() == DirectiveVerb.IMPORT
                && transfer.file().equals(STANDARD_STREAM)
                && !context.arguments().has(Qmgr.DIRECTIVES);
        if (amongDirectives && transfer.base64()) {
            pendingImport = transfer;
        } else if (amongDirectives) {
            errors.fail(1, "qmgr: stdin holds the directives; name a file, or give the import with -c");
        } else {
            validateAndRun(transfer, () -> transfer(transfer));
        }
    }

    /** Consumes the line if it is part of a program that follows its import directive, and returns whether it did. */
    boolean consumeProgramLine(String line) {
        if (pendingImport == null) {
            return false;
        }
        if (line.isBlank()) {
            finish();
        } else if (lines.length() <= MAX_ENCODED_BYTES) {
            lines.append(line.strip());
        }
        return true;
    }

    void finish() {
        QmgrDirective.HookTransfer transfer = pendingImport;
        byte[] content = lines.toString().getBytes(UTF_8);
        cancel();
        if (transfer != null) {
            validateAndRun(transfer, () -> send(transfer, content));
        }
    }

    void cancel() {
        pendingImport = null;
        lines.setLength(0);
    }

    private void validateAndRun(QmgrDirective.HookTransfer transfer, Runnable action) {
        try {
            if (transfer.type().equalsIgnoreCase("application/x-python")) {
                throw ErrorCode.BAD_VALUE.because(Hook.PYTHON_UNSUPPORTED_HINT);
            }
            if (!transfer.type().equalsIgnoreCase(CONTENT_TYPE)) {
                throw ErrorCode.BAD_VALUE.because("the only content type is " + CONTENT_TYPE + "; see docs/hooks.md");
            }
            if (!context.arguments().has(Qmgr.CHECK)) {
                action.run();
            }
        } catch (Refusal refusal) {
            errors.reportRefusal(transfer.hook(), refusal);
        }
    }

    private void transfer(QmgrDirective.HookTransfer transfer) {
        Invocation invocation = context.invocation();
        String file = transfer.file();
        try {
            if (transfer.verb() == DirectiveVerb.IMPORT) {
                send(transfer, context.readFileOrStdin(file, MAX_ENCODED_BYTES + 1));
                return;
            }
            byte[] program = fetch(context.server(), transfer.hook());
            byte[] content = transfer.base64() ? encode(program) : program;
            if (file.equals(STANDARD_STREAM)) {
                context.out().flush();
                invocation.stdout().write(content);
            } else {
                invocation.writeFile(file, content);
            }
        } catch (IOException e) {
            errors.fail(1, TerminalText.escapeControls("qmgr: " + file + ": " + e.getMessage()));
        }
    }

    private void send(QmgrDirective.HookTransfer transfer, byte[] content) {
        if (content.length > MAX_ENCODED_BYTES) {
            throw InputLimit.HOOK_BYTES.refusal();
        }
        Script program = new Script(transfer.base64() ? decode(content) : content);
        context.server().json(ApiRequest.put(path(transfer.hook()), new HookProgram(null, program)));
    }

    private static byte[] fetch(ApiClient client, String hook) {
        return client.read(ApiRequest.get(path(hook)), HookProgram.class)
                .content()
                .bytes();
    }

    private static String path(String hook) {
        return ApiRequest.memberPath(Api.collectionPath(ObjectKind.HOOK), hook) + Api.PROGRAM;
    }

    private static byte[] encode(byte[] program) {
        return (Base64.getMimeEncoder(LINE_LENGTH, new byte[] {'\n'}).encodeToString(program) + "\n").getBytes(UTF_8);
    }

    private static byte[] decode(byte[] content) {
        try {
            return Base64.getDecoder().decode(new String(content, UTF_8).replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.BAD_VALUE.because(
                    "the program is not in base64; among directives, end it with a blank line");
        }
    }
}
