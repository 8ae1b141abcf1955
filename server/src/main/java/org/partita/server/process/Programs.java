package org.partita.server.process;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.partita.core.error.Fatal;
import org.partita.core.mail.Mailing;
import org.partita.core.process.SiteProgram;

/** Starts programs in surroundings that owe nothing to the shell from which the cluster was started. */
public final class Programs {
    public static final String SYSTEM_PATH = SiteProgram.SYSTEM_PATH;

    private static final Set<String> INHERITED = Set.of("HOME", "LOGNAME", Mailing.MAILER_VARIABLE, "TZ", "USER");

    private Programs() {}

    public static ProcessBuilder clean(List<String> command) {
        ProcessBuilder program = new ProcessBuilder(command).directory(new File("/"));
        program.environment().keySet().retainAll(INHERITED);
        program.environment().put("PATH", SYSTEM_PATH);
        return program;
    }

    static Process start(ProcessBuilder program) {
        try {
            return program.start();
        } catch (IOException e) {
            throw new Fatal(e.getMessage() + "; check that it is installed and on PATH", e);
        }
    }
}
