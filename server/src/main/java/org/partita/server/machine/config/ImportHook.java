package org.partita.server.machine.config;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.job.Script;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Gives a hook its program. That runs as the daemons' user on every host, so to be a manager is not enough. */
public record ImportHook(Caller caller, String name, Script saved) implements Command<List<String>> {
    private static final Pattern EXECUTABLE = Pattern.compile("#!|\\x7fELF");
    private static final Pattern USES_PBS_MODULE = Pattern.compile(
            "^[ \\t]*+(import[ \\t]++([\\w., \\t]{0,200}[, \\t])?|from[ \\t]++)pbs\\b", Pattern.MULTILINE);

    @Override
    public List<String> decide(Step step) {
        if (!step.site().administersHost(caller)) {
            throw ErrorCode.UNAUTHORIZED.because("a hook runs with the daemons' rights, so only "
                    + step.site().user() + "@" + step.site().host() + " may import one");
        }
        Hook before = (Hook) Lookup.require(step.state(), Kind.HOOK, name);
        Hook after = new Hook(before.name(), before.settings(), program());
        if (!after.equals(before)) {
            step.put(after, Action.IMPORTED, caller.text());
        }
        return List.of();
    }

    private Script program() {
        Limit.HOOK_BYTES.check(saved.size());
        Script program = saved.withUnixLines();
        String text = new String(program.bytes(), StandardCharsets.ISO_8859_1);
        if (USES_PBS_MODULE.matcher(text).find()) {
            throw ErrorCode.BAD_VALUE.because(Hook.NOT_PYTHON);
        }
        if (!EXECUTABLE.matcher(text).lookingAt()) {
            throw ErrorCode.BAD_VALUE.because("a hook is a program, or UTF-8 text whose first line starts with #!");
        }
        return program;
    }
}
