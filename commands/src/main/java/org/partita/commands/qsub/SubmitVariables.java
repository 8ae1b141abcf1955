package org.partita.commands.qsub;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.commands.invocation.Invocation;
import org.partita.core.api.Api;
import org.partita.core.job.StartVariables;
import org.partita.core.syntax.CommandFailure;

/** Builds the environment variables that are submitted with a job. */
final class SubmitVariables {
    private static final List<String> COPIED_AS_PBS_O =
            List.of("HOME", "LANG", "LOGNAME", "PATH", "MAIL", "SHELL", "TZ");

    private SubmitVariables() {}

    /**
     * The precedence, from lowest to highest, is the caller's environment, the PBS_O_ variables, and the variables
     * listed with -v.
     */
    static Map<String, String> of(Invocation invocation, boolean exportsAll, Map<String, String> listed) {
        Map<String, String> here = invocation.environment();
        if (invocation.directory().isEmpty()) {
            throw new CommandFailure(1, "the working directory has been removed; change to another");
        }
        Map<String, String> variables = new LinkedHashMap<>();
        COPIED_AS_PBS_O.stream()
                .filter(here::containsKey)
                .forEach(name -> variables.put("PBS_O_" + name, here.get(name)));
        variables.put("PBS_O_WORKDIR", invocation.directory());
        variables.put("PBS_O_SYSTEM", "Linux");
        if (exportsAll) {
            here.forEach(variables::putIfAbsent);
            // These variables describe how the submitting job was started, and do not apply to the new one.
            variables.remove(StartVariables.DIRECTORY);
            variables.remove(StartVariables.ARGUMENTS);
            // The token is left out because the server would store it in the clear.
            variables.remove(Api.TOKEN_VARIABLE);
        }
        variables.putAll(listed);

        return variables;
    }
}
