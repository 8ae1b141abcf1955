package org.partita.sched;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.core.value.DurationValue;
import org.partita.sched.process.ProgressBar;
import org.partita.sched.process.SimulationInputs;
import org.partita.sched.simulate.PolicyComparison;
import org.partita.sched.simulate.PolicyOverrides;
import org.partita.sched.simulate.SchedulingSimulator;
import org.partita.sched.simulate.SimulatedJobResult;
import org.partita.sched.simulate.TraceReplay;
import org.partita.sched.simulate.WhatIfSimulation;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The partita simulate command. */
@Command(
        name = SimulateMain.NAME,
        sortOptions = false,
        mixinStandardHelpOptions = true,
        customSynopsis = {
            SimulateMain.NAME + " --swf FILE --procs N [--starts FILE] [OPTION]...",
            "       " + SimulateMain.NAME + " --live [-I NAME] [--assume DURATION] [OPTION]..."
        },
        description = "Shows what a policy does with a trace, or with a scheduler's present queue. It changes nothing.")
public final class SimulateMain implements Callable<Integer> {
    static final String NAME = "partita simulate";

    private enum Format {
        TEXT,
        JSON
    }

    @Option(
            names = "--swf",
            paramLabel = "FILE",
            description = "Replay a trace in the Standard Workload Format, plain or .gz.")
    private @Nullable Path swf;

    @Option(names = "--procs", paramLabel = "N", description = "The processors of the machine that replays it.")
    private int processors;

    @Option(names = "--starts", paramLabel = "FILE", description = "Write each job's number and start second there.")
    private @Nullable Path starts;

    @Option(
            names = "--live",
            description =
                    "Compare the present policy with a changed one, on the jobs that are queued now. For managers and operators.")
    private boolean live;

    @Option(names = "-I", paramLabel = "NAME", description = "Whose queue; without this, the default scheduler's.")
    private String sched = Sched.DEFAULT;

    @Option(
            names = "--assume",
            paramLabel = "DURATION",
            description = "How much longer a job without a walltime runs; without this, ${DEFAULT-VALUE}.")
    private String assumed = "01:00:00";

    @Option(
            names = "--set",
            paramLabel = "ATTR=VALUE",
            description = "Set a sched attribute, as qmgr would. Repeat it for more.")
    private List<String> set = new ArrayList<>();

    @Option(names = "--unset", paramLabel = "ATTR", description = "Give a sched attribute its default.")
    private List<String> unset = new ArrayList<>();

    @Option(names = "-F", paramLabel = "FORMAT", description = "text or json.")
    private Format format = Format.TEXT;

    private final CommandLine command;

    SimulateMain() {
        command = new CommandLine(this)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((problem, given) -> {
                    printError(problem.getMessage() + "; see '" + NAME + " --help'");
                    return CommandLine.ExitCode.USAGE;
                });
        command.getCommandSpec().version(Version.VERSION_LINE);
    }

    public static void main(String[] arguments) {
        System.exit(new SimulateMain().command().execute(arguments));
    }

    CommandLine command() {
        return command;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            PolicyOverrides overrides = PolicyOverrides.parse(unset, set);
            String report;
            if (swf != null) {
                rejectCombination("--swf", "--live", "-I", "--assume");
                report = replay(swf, overrides);
            } else {
                require(live, "give --swf FILE or --live");
                rejectCombination("--live", "--procs", "--starts");
                report = compare(overrides);
            }
            overrides.ineffectiveNames().forEach(name -> printError(name + " has no effect in a simulation"));
            command.getOut().print(report);
            if (command.getOut().checkError()) {
                throw new FatalException("cannot write to stdout");
            }
            return CommandLine.ExitCode.OK;
        } catch (FatalException | Refusal problem) {
            printError(String.valueOf(problem.getMessage()));
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    private String replay(Path trace, PolicyOverrides overrides) throws IOException {
        require(processors > 0, "--swf needs --procs with the number of processors, at least 1");
        TraceReplay replay = new TraceReplay(SimulationInputs.readTrace(trace), processors, overrides);
        require(
                starts == null || !Files.exists(starts) || !Files.isSameFile(starts, trace),
                "--starts would overwrite the trace");
        try (PrintWriter file = openStartsFile();
                ProgressBar progress = new ProgressBar()) {
            Map<Long, SimulatedJobResult> results = SchedulingSimulator.run(replay.scenario(), progress);
            replay.starts(results).forEachOrdered(file::println);
            if (file.checkError()) {
                throw new FatalException("cannot write all of " + starts);
            }
            TraceReplay.Report report = replay.report(results);
            return format == Format.JSON ? Json.text(report) + "\n" : report.text();
        }
    }

    /** Opens the file for --starts. This happens before the replay, so that a bad path does not waste a long run. */
    private PrintWriter openStartsFile() throws IOException {
        try {
            return starts == null ? new PrintWriter(Writer.nullWriter()) : new PrintWriter(starts.toFile(), UTF_8);
        } catch (FileNotFoundException e) {
            throw new FatalException("cannot write " + e.getMessage(), e);
        }
    }

    private String compare(PolicyOverrides overrides) throws IOException, InterruptedException {
        long seconds = assumedSeconds();
        Path installation = Path.of(System.getProperty("partita.exec"));
        WhatIfSimulation whatIf =
                new WhatIfSimulation(SimulationInputs.fetchSnapshot(installation, sched), overrides, seconds);
        try (ProgressBar progress = new ProgressBar()) {
            PolicyComparison comparison = whatIf.compare(progress);
            return format == Format.JSON ? Json.text(comparison) + "\n" : comparison.text();
        }
    }

    private long assumedSeconds() {
        try {
            long seconds = DurationValue.parse(assumed).seconds();
            require(seconds > 0, "--assume must be at least one second");
            return seconds;
        } catch (Refusal bad) {
            throw new ParameterException(command, "--assume: " + bad.hint(), bad);
        }
    }

    private void rejectCombination(String given, String... others) {
        for (String other : others) {
            require(!command.getParseResult().hasMatchedOption(other), other + " does not go with " + given);
        }
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new ParameterException(command, problem);
        }
    }

    private void printError(String text) {
        command.getErr().println(NAME + ": " + text.replaceAll("\\p{Cc}", "?"));
    }
}
