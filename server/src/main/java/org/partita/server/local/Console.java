package org.partita.server.local;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.server.process.Finished;
import org.partita.server.process.Programs;

/** Runs a cluster's real commands, as a user at a terminal would. */
final class Console {
    private final PbsConf conf;
    private final Path directory;

    Console(PbsConf conf, Path directory) {
        this.conf = conf;
        this.directory = directory;
    }

    /** Prints the command and its output, and returns the output. */
    String show(String... command) {
        System.out.println("$ " + Shell.line(List.of(command)));
        String output = run(command);
        System.out.print(output);
        return output.strip();
    }

    /** Prints a command that is meant to be refused, and the refusal. */
    void showFailure(String... command) {
        System.out.println("$ " + Shell.line(List.of(command)));
        System.out.print(attempt(command).output());
    }

    String run(String... command) {
        Finished result = attempt(command);
        if (!result.succeeded()) {
            throw new Fatal(Shell.line(List.of(command)) + " ended with status " + result.status() + " ("
                    + result.summary() + "); try a new --home");
        }
        return result.output();
    }

    Finished attempt(String... command) {
        List<String> words = new ArrayList<>(List.of(command));
        if (Files.exists(conf.bin().resolve(command[0]))) {
            words.set(0, conf.bin().resolve(command[0]).toString());
        }
        ProcessBuilder program = Programs.clean(words).directory(directory.toFile());
        program.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        return Finished.run(program);
    }
}
