package org.partita.sched;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.home.LogSetup;
import org.partita.core.home.PbsConf;
import org.partita.core.home.Version;
import org.partita.core.process.DaemonCommand;
import org.partita.core.syntax.UnsupportedDaemonOptions;
import org.partita.sched.process.SchedulerProcess;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The pbs_sched command. */
@Command(
        name = "pbs_sched",
        description =
                "Starts a scheduler of the cluster that PBS_CONF_FILE names. The server does this itself for each "
                        + "scheduler on its host whose scheduling is true.")
public final class SchedMain implements Callable<Integer> {
    private static final String PREFIX = "pbs_sched: ";

    @Option(names = "-I", paramLabel = "SCHED", description = "The scheduler to run; without this, the default one.")
    private String name = Sched.DEFAULT;

    @Option(names = "-N", description = "Stay in the foreground.")
    private boolean foreground;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to try to reach the server at first; 10 without this.")
    private int waitSeconds = 10;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public static void main(String[] args) {
        LogSetup.disable();
        System.exit(commandLine().execute(args));
    }

    public static CommandLine commandLine() {
        CommandLine command = new CommandLine(new SchedMain()).setExpandAtFiles(false);
        new UnsupportedDaemonOptions(command)
                .ignoreWithWarning("set the scheduler's sched_cycle_length", "-a SECONDS")
                .ignoreWithWarning(
                        "a scheduler dials the server, and listens on no port", "-c FILE", "-R PORT", "-S PORT")
                .ignoreWithWarning("it logs in the directory that its sched_log names", "-L FILE", "-p FILE")
                .ignoreWithWarning("a scheduler never restarts itself", "-n")
                .ignoreWithWarning("a pass uses one thread", "-t THREADS")
                .refuse("PBS_CONF_FILE chooses the home, and the scheduler's sched_priv its directory", "-d DIRECTORY");
        command.getCommandSpec().version(Version.VERSION_LINE);
        command.setParameterExceptionHandler((problem, given) -> {
            System.err.println(PREFIX + problem.getMessage() + "; see pbs_sched --help");
            return CommandLine.ExitCode.USAGE;
        });
        return command;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            run();
            return 0;
        } catch (FatalException fatalException) {
            System.err.println(PREFIX + fatalException.getMessage());
            return 1;
        }
    }

    private void run() throws IOException, InterruptedException {
        // The name is validated here because it is used in a lock file's name before the server has seen it.
        if (!Sched.isValidName(name)) {
            throw new FatalException("-I takes the name of a scheduler; qmgr -c 'list sched' shows them");
        }
        PbsConf conf = PbsConf.find(System.getenv());
        if (foreground) {
            new SchedulerProcess(conf, name, Duration.ofSeconds(waitSeconds)).run(System.out::println);
        } else {
            startInBackground(conf);
        }
    }

    /** Returns once the new process is connected. If it exits first, its last line of output is the failure. */
    private void startInBackground(PbsConf conf) throws IOException {
        Process scheduler;
        try {
            scheduler = DaemonCommand.java(conf, "sched", List.of("-N", "-I", name, "--wait=" + waitSeconds))
                    .detached()
                    .start();
        } catch (IOException e) {
            throw new FatalException("cannot run setsid; install util-linux, or stay in the foreground with -N", e);
        }
        String lastLine = "the scheduler ended without a word";
        try (BufferedReader output = scheduler.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(SchedulerProcess.readyLine(name))) {
                    return;
                }
                lastLine = line;
            }
        }
        throw new FatalException(lastLine.replaceFirst("^" + PREFIX, ""));
    }
}
