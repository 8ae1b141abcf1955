package org.partita.server.local;

import java.io.PrintWriter;
import org.partita.core.error.Fatal;
import org.partita.core.home.Logs;
import org.partita.core.home.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The partita command, but for the subcommands that the agent serves. */
@Command(
        name = "partita",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        sortOptions = false,
        versionProvider = LocalMain.class,
        description = "Runs a Partita cluster, or this machine's part of one.",
        subcommands = {
            DemoCommand.class,
            UpCommand.class,
            EnvCommand.class,
            PsCommand.class,
            DownCommand.class,
            InitCommand.class,
            JoinCommand.class,
            BackupCommand.class,
            RestoreCommand.class
        })
public final class LocalMain implements IVersionProvider {
    public static void main(String[] arguments) {
        Logs.off();
        CommandLine partita = new CommandLine(new LocalMain())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, given) -> misused(error))
                .setExecutionExceptionHandler(LocalMain::failed);
        partita.getCommandSpec()
                .usageMessage()
                .footer(
                        "  web  Prints a link that signs you in to the dashboard.",
                        "  policy  Prints a scheduler's policy and passes; see 'partita policy --help'.",
                        "  simulate  Tries a policy on a trace or on today's queue; see 'partita simulate --help'.",
                        "  partitions  Suggests partitions; see 'partita partitions --help'.",
                        "  report      Shows where the machine's time went; see 'partita report --help'.",
                        "  snapshot  Prints what a scheduler sees, as JSON; see 'partita snapshot --help'.",
                        "  budget    Shows what is left of your budgets.",
                        "  check  Audits the configuration and names the remedies; see 'partita check --help'.",
                        "  changes  Prints who changed the configuration; see 'partita changes --help'.",
                        "  estimate  Suggests a request from your past jobs; see 'partita estimate --help'.",
                        "  server, agent  Run that daemon in the foreground.",
                        "  host      Invites, lists and revokes the hosts of a cluster; see 'partita host --help'.",
                        "  token  Makes, lists and revokes tokens for the REST API; see 'partita token --help'.");
        System.exit(partita.execute(arguments.length == 0 ? new String[] {"--help"} : arguments));
    }

    @Override
    public String[] getVersion() {
        return new String[] {Version.LINE};
    }

    private static int misused(ParameterException error) {
        String command = error.getCommandLine().getCommandSpec().qualifiedName();
        // The message may quote a database URL that was given in the wrong place.
        String fault = String.valueOf(error.getMessage()).replaceAll("://\\S*", "://...");
        PrintWriter err = error.getCommandLine().getErr();
        err.println(command + ": " + fault + "; see '" + command + " --help'");
        return ExitCode.USAGE;
    }

    private static int failed(Exception error, CommandLine command, ParseResult parsed) throws Exception {
        if (!(error instanceof Fatal)) {
            throw error;
        }
        command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + error.getMessage());
        return ExitCode.SOFTWARE;
    }
}
