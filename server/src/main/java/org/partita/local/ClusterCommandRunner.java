package org.partita.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.server.os.CleanProcessBuilders;
import org.partita.server.os.ProgramResult;

/** Runs a cluster's real commands, as a user at a terminal would. */
record ClusterCommandRunner(PbsConf conf, Path directory) {
    /** Prints the command and its output, and returns the output. */
    String runAndPrint(String... command) {
        System.out.println("$ " + ShellCommandLines.line(List.of(command)));
        String output = run(command);
        System.out.print(output);
        return output.strip();
    }

    /** Runs a command that is expected to fail, and prints it and its error. */
    void runAndPrintFailure(String... command) {
        System.out.println("$ " + ShellCommandLines.line(List.of(command)));
        System.out.print(tryRun(command).output());
    }

    String run(String... command) {
        ProgramResult result = tryRun(command);
        if (!result.succeeded()) {
            throw new FatalException(ShellCommandLines.line(List.of(command)) + " ended with status " + result.status()
                    + " (" + result.summary() + "); try a new --home");
        }
        return result.output();
    }

    ProgramResult tryRun(String... command) {
        List<String> words = new ArrayList<>(List.of(command));
        if (Files.exists(conf.bin().resolve(command[0]))) {
            words.set(0, conf.bin().resolve(command[0]).toString());
        }
        ProcessBuilder program = CleanProcessBuilders.of(words).directory(directory.toFile());
        program.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        return ProgramResult.run(program);
    }
}
