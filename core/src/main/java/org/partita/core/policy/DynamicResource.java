package org.partita.core.policy;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** One item of server_dyn_res: RESOURCE !COMMAND. The command prints how much of the resource is free. */
public record DynamicResource(String resource, String command) {
    private static final Pattern FORM = Pattern.compile("([\\w-]+)\\s*!\\s*(/.*)");

    static DynamicResource parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected RESOURCE !/path/to/program, not '" + text + "'");
        }
        return new DynamicResource(parts.group(1), parts.group(2));
    }

    /** The command's first word. */
    public String program() {
        return command.split("[\\s;|&<>]", 2)[0];
    }

    String text() {
        return resource + " !" + command;
    }
}
