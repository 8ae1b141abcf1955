package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Printer;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.layout.Lines;
import org.partita.core.api.Api;
import org.partita.core.api.HookProgram;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Script;

/** Carries out import and export, and prints the import that would give a hook its program again. */
final class HookPrograms {
    static final String TYPE = "application/x-executable";
    static final String BASE64 = "base64";
    static final String STANDARD = "-";

    /** Room for the largest program in base64, with its line ends. */
    private static final int MOST_BYTES = 2 * Limit.HOOK_BYTES.most();

    private static final int LINE_LENGTH = 76;

    private final Call call;
    private final Report report;
    private final StringBuilder lines = new StringBuilder();
    private Directive.@Nullable Transfer awaiting;

    HookPrograms(Call call, Report report) {
        this.call = call;
        this.report = report;
    }

    /** A blank line ends the program, as in what PBS prints. */
    static void print(Client client, Printer out, String hook) {
        byte[] program = fetch(client, hook);
        if (program.length > 0) {
            out.line(String.join(" ", "import hook", hook, TYPE, BASE64, STANDARD))
                    .line(new String(encode(program), UTF_8));
        }
    }

    void run(Directive.Transfer transfer) {
        boolean amongDirectives = transfer.verb() == Verb.IMPORT
                && transfer.file().equals(STANDARD)
                && !call.arguments().has(Qmgr.DIRECTIVES);
        if (amongDirectives && transfer.base64()) {
            awaiting = transfer;
        } else if (amongDirectives) {
            report.fail(1, "qmgr: stdin holds the directives; name a file, or give the import with -c");
        } else {
            attempt(transfer, () -> transfer(transfer));
        }
    }

    /** Takes a line if it belongs to a program that follows its import. */
    boolean takes(String line) {
        if (awaiting == null) {
            return false;
        }
        if (line.isBlank()) {
            finish();
        } else if (lines.length() <= MOST_BYTES) {
            lines.append(line.strip());
        }
        return true;
    }

    void finish() {
        Directive.Transfer transfer = awaiting;
        byte[] content = lines.toString().getBytes(UTF_8);
        cancel();
        if (transfer != null) {
            attempt(transfer, () -> send(transfer, content));
        }
    }

    void cancel() {
        awaiting = null;
        lines.setLength(0);
    }

    private void attempt(Directive.Transfer transfer, Runnable action) {
        try {
            if (transfer.type().equalsIgnoreCase("application/x-python")) {
                throw ErrorCode.BAD_VALUE.because(Hook.NOT_PYTHON);
            }
            if (!transfer.type().equalsIgnoreCase(TYPE)) {
                throw ErrorCode.BAD_VALUE.because("the only content type is " + TYPE + "; see docs/hooks.md");
            }
            if (!call.arguments().has(Qmgr.CHECK)) {
                action.run();
            }
        } catch (Refusal refusal) {
            report.refused(transfer.hook(), refusal);
        }
    }

    private void transfer(Directive.Transfer transfer) {
        Invocation invocation = call.invocation();
        String file = transfer.file();
        try {
            if (transfer.verb() == Verb.IMPORT) {
                send(
                        transfer,
                        file.equals(STANDARD)
                                ? invocation.stdin().readNBytes(MOST_BYTES + 1)
                                : invocation.read(file, MOST_BYTES + 1));
                return;
            }
            byte[] program = fetch(call.server(), transfer.hook());
            byte[] content = transfer.base64() ? encode(program) : program;
            if (file.equals(STANDARD)) {
                call.out().flush();
                invocation.stdout().write(content);
            } else {
                invocation.write(file, content);
            }
        } catch (IOException e) {
            report.fail(1, Lines.visible("qmgr: " + file + ": " + e.getMessage()));
        }
    }

    private void send(Directive.Transfer transfer, byte[] content) {
        if (content.length > MOST_BYTES) {
            throw Limit.HOOK_BYTES.refusal();
        }
        Script program = new Script(transfer.base64() ? decode(content) : content);
        call.server().json(Request.put(path(transfer.hook()), new HookProgram(null, program)));
    }

    private static byte[] fetch(Client client, String hook) {
        return client.read(Request.get(path(hook)), HookProgram.class).content().bytes();
    }

    private static String path(String hook) {
        return Request.member(Api.collection(Kind.HOOK), hook) + Api.PROGRAM;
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
