package org.partita.core.process;

import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.home.PbsConf;

/** The command line of a daemon of a cluster. */
public record DaemonCommand(PbsConf conf, List<String> words) {
    /** One of the installation's Java programs, by its role in libexec/partita-java. */
    public static DaemonCommand java(PbsConf conf, String role, List<String> arguments) {
        String launcher = conf.libexec().resolve("partita-java").toString();
        return new DaemonCommand(
                conf,
                Stream.concat(Stream.of(launcher, role), arguments.stream()).toList());
    }

    /** Prepares to start it in a session of its own, so that it outlives its parent and the terminal. */
    public ProcessBuilder detached() {
        ProcessBuilder program = new ProcessBuilder(
                        Stream.concat(Stream.of("setsid"), words.stream()).toList())
                .directory(new File("/"))
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true);
        program.environment().put(PbsConf.FILE_VARIABLE, conf.file().toString());
        return program;
    }
}
