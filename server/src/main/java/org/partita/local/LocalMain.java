package org.partita.local;

import java.io.PrintWriter;
import org.partita.core.error.FatalException;
import org.partita.core.home.LogSetup;
import org.partita.core.home.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The partita command, except for the subcommands that the agent serves. */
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
    private static final String OTHER_COMMANDS_HELP = """
              server   Runs the server in the foreground.
              agent    Runs the agent in the foreground.

            Commands for a cluster that is up:
              web         Prints a link that signs you in to the dashboard.
              token       Makes, lists and revokes tokens for the REST API.
              estimate    Suggests a request from your past jobs.
              budget      Shows what is left of your budgets.
              report      Shows where the machine's time went.
              policy      Prints a scheduler's policy and passes.
              simulate    Tries a policy on today's queue, or on a trace.
              snapshot    Prints what a scheduler sees, as JSON.
              partitions  Suggests partitions.
              check       Audits the configuration and names the remedies.
              changes     Prints who changed the configuration.
              host        Invites, lists and revokes the cluster's hosts.

            'partita COMMAND --help' says more.""";

    public static void main(String[] arguments) {
        LogSetup.disable();
        CommandLine partita = new CommandLine(new LocalMain())
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, given) -> reportUsageError(error))
                .setExecutionExceptionHandler(LocalMain::reportFailure);
        partita.getCommandSpec().usageMessage().footer(OTHER_COMMANDS_HELP);
        System.exit(partita.execute(arguments.length == 0 ? new String[] {"--help"} : arguments));
    }

    @Override
    public String[] getVersion() {
        return new String[] {Version.VERSION_LINE};
    }

    private static int reportUsageError(ParameterException error) {
        String command = error.getCommandLine().getCommandSpec().qualifiedName();
        // The message may quote a database URL that was given in the wrong place.
        String fault = String.valueOf(error.getMessage()).replaceAll("://\\S*", "://...");
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && error.getCommandLine().getParent() == null) {
            fault = fault.replaceFirst("Unmatched arguments? (at|from) index \\d+:", "unknown command");
        }
        PrintWriter err = error.getCommandLine().getErr();
        err.println(command + ": " + fault + "; see '" + command + " --help'");
        return ExitCode.USAGE;
    }

    private static int reportFailure(Exception error, CommandLine command, ParseResult parsed) throws Exception {
        if (!(error instanceof FatalException)) {
            throw error;
        }
        command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + error.getMessage());
        return ExitCode.SOFTWARE;
    }
}
