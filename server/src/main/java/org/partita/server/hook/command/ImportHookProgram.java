package org.partita.server.hook.command;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Script;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Stores a hook's program. The program runs as the daemons' user on every host, so only the administrator of the
 * server's host may import it; the manager role is not enough.
 */
public record ImportHookProgram(AuthenticatedCaller caller, String name, Script uploaded)
        implements StateCommand<List<String>> {
    private static final Pattern EXECUTABLE = Pattern.compile("#!|\\x7fELF");
    private static final Pattern USES_PBS_MODULE = Pattern.compile(
            "^[ \\t]*+(import[ \\t]++([\\w., \\t]{0,200}[, \\t])?|from[ \\t]++)pbs\\b", Pattern.MULTILINE);

    @Override
    public List<String> decide(Transaction transaction) {
        if (!transaction.serverIdentity().isHostAdministrator(caller)) {
            throw ErrorCode.UNAUTHORIZED.because("a hook runs with the daemons' rights, so only "
                    + transaction.serverIdentity().user() + "@"
                    + transaction.serverIdentity().host() + " may import one");
        }
        Hook before = (Hook) ConfigLookup.require(transaction.state(), ObjectKind.HOOK, name);
        Hook after = new Hook(before.name(), before.settings(), validatedProgram());
        if (!after.equals(before)) {
            transaction.put(after, ChangeAction.IMPORTED, caller.actor());
        }
        return List.of();
    }

    private Script validatedProgram() {
        InputLimit.HOOK_BYTES.check(uploaded.size());
        Script program = uploaded.withUnixLineEndings();
        String text = new String(program.bytes(), StandardCharsets.ISO_8859_1);
        if (USES_PBS_MODULE.matcher(text).find()) {
            throw ErrorCode.BAD_VALUE.because(Hook.PYTHON_UNSUPPORTED_HINT);
        }
        if (!EXECUTABLE.matcher(text).lookingAt()) {
            throw ErrorCode.BAD_VALUE.because("a hook is a program, or UTF-8 text whose first line starts with #!");
        }
        return program;
    }
}
