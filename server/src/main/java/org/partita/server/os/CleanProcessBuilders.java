package org.partita.server.os;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.partita.core.error.FatalException;
import org.partita.core.mail.MailSettings;
import org.partita.core.process.SiteProgram;

/**
 * Starts programs with a minimal environment and in the root directory, so that they do not depend on the shell that
 * started the cluster.
 */
public final class CleanProcessBuilders {
    public static final String SYSTEM_PATH = SiteProgram.SYSTEM_PATH;

    private static final Set<String> INHERITED_VARIABLES =
            Set.of("HOME", "LOGNAME", MailSettings.MAILER_VARIABLE, "TZ", "USER");

    private CleanProcessBuilders() {}

    public static ProcessBuilder of(List<String> command) {
        return clean(new ProcessBuilder(command).directory(new File("/")));
    }

    static ProcessBuilder clean(ProcessBuilder program, String... keptVariables) {
        program.environment()
                .keySet()
                .removeIf(name -> !INHERITED_VARIABLES.contains(name)
                        && !List.of(keptVariables).contains(name));
        program.environment().put("PATH", SYSTEM_PATH);
        return program;
    }

    static Process start(ProcessBuilder program) {
        try {
            return program.start();
        } catch (IOException e) {
            throw new FatalException(e.getMessage() + "; check that it is installed and on PATH", e);
        }
    }
}
