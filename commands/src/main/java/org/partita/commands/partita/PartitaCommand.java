package org.partita.commands.partita;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.manual.CommandDoc;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.api.PolicyReport;
import org.partita.core.api.ResourceEstimate;
import org.partita.core.api.SignInLink;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The subcommands of partita that act as the caller. */
public final class PartitaCommand extends CliCommand {
    static final Option NAME = Option.withValue(
            "--name",
            "name",
            "With estimate: the job's name. With token create: the token's. With host invite: the one host to admit");
    private static final Option SUGGEST =
            Option.flag("--suggest", "With partitions: find the groups of queues and nodes that never compete");

    public PartitaCommand() {
        super(
                "partita",
                "policy prints the policy that a scheduler follows, and how its passes have gone.\n"
                        + "snapshot prints, as JSON, the jobs and objects that a scheduler sees; 'partita simulate --live' reads it.\n"
                        + "partitions --suggest prints the qmgr lines that make a partition of each group that competes with no other.\n"
                        + "check audits the configuration and names the remedies; its status is 1 if it finds an error.\n"
                        + "changes prints who changed the configuration, and the old values.\n"
                        + "budget prints what is left of the budgets that concern you.\n"
                        + "estimate suggests what to ask for, from your past jobs whose names differ only in digits.\n"
                        + "report prints where the machine's time went. Without a kind, it lists the kinds.\n"
                        + "web prints a link that signs you in to the dashboard.\n"
                        + "host invite prints a line with which other hosts join; host uninvite withdraws all such lines; host revoke shuts hosts out.\n"
                        + "token create prints a new token that acts as you: in the REST API, and as "
                        + Api.TOKEN_VARIABLE
                        + " on a host with no agent.",
                """
                usage: partita policy [-I sched_name] [-F json]
                       partita snapshot [-I sched_name]
                       partita partitions --suggest [-F json]
                       partita estimate --name name [-F json]
                       partita budget [-F json]
                       partita check [-F json]
                       partita changes [kind [name [attribute]]] [--user user] [--last count] [-F json]
                       partita report [kind [--by key] [--per day|week|month] [--from date] [--to date] [--resource name] [-I sched_name] [-F csv|json|swf]]
                       partita report nodes [--node name] [--at time]
                       partita web
                       partita token create [--name name] [--read-only] [--expires time]
                       partita token list [--user user | --all] [-F json]
                       partita token revoke id_or_name ...
                       partita host invite [--name name] [--expires time]
                       partita host uninvite
                       partita host list [-F json]
                       partita host revoke name ...
                """,
                Stream.concat(
                                Stream.of(
                                        SchedOption.OPTION,
                                        JsonOutput.OPTION,
                                        SUGGEST,
                                        NAME,
                                        AuditCommands.LAST,
                                        TokenCommands.READ_ONLY,
                                        TokenCommands.EXPIRES,
                                        TokenCommands.USER,
                                        TokenCommands.ALL),
                                ReportCommand.PARAMETERS.stream())
                        .toList());
    }

    @Override
    public CommandSyntax syntaxFor(Arguments arguments) {
        return CommandDoc.of(syntax())
                .subcommands()
                .filter(page -> arguments.operands().stream()
                        .limit(1)
                        .anyMatch(word -> page.name().equals("partita " + word)))
                .findFirst()
                .map(CommandDoc::syntax)
                .orElse(syntax());
    }

    @Override
    public NextStep run(CommandContext context) {
        List<String> words = context.arguments().operands();
        if (words.size() > 2 && words.subList(0, 2).equals(List.of("token", "revoke"))) {
            return TokenCommands.revoke(allowOnly(context), words.subList(2, words.size()));
        }
        if (words.size() > 2 && words.subList(0, 2).equals(List.of("host", "revoke"))) {
            return HostCommands.revoke(allowOnly(context), words.subList(2, words.size()));
        }
        if (!words.isEmpty() && words.get(0).equals("report")) {
            return ReportCommand.run(context, words.subList(1, words.size()));
        }
        if (words.indexOf("changes") == 0) {
            return AuditCommands.changes(
                    allowOnly(context, TokenCommands.USER, AuditCommands.LAST, JsonOutput.OPTION),
                    words.subList(1, words.size()));
        }
        return switch (String.join(" ", words)) {
            case "policy" -> policy(allowOnly(context, SchedOption.OPTION, JsonOutput.OPTION));
            case "budget" -> BudgetBalancePrinter.print(allowOnly(context, JsonOutput.OPTION));
            case "check" -> AuditCommands.check(allowOnly(context, JsonOutput.OPTION));
            case "snapshot" -> snapshot(allowOnly(context, SchedOption.OPTION));
            case "partitions" -> suggest(allowOnly(context, SUGGEST, JsonOutput.OPTION));
            case "estimate" -> estimate(allowOnly(context, NAME, JsonOutput.OPTION));
            case "web" -> web(allowOnly(context));
            case "token create" ->
                TokenCommands.create(allowOnly(context, NAME, TokenCommands.READ_ONLY, TokenCommands.EXPIRES));
            case "token list" ->
                TokenCommands.list(allowOnly(context, TokenCommands.USER, TokenCommands.ALL, JsonOutput.OPTION));
            case "host invite" -> HostCommands.invite(allowOnly(context, NAME, TokenCommands.EXPIRES));
            case "host uninvite" -> HostCommands.uninvite(allowOnly(context));
            case "host list" -> HostCommands.list(allowOnly(context, JsonOutput.OPTION));
            default -> throw new UsageError();
        };
    }

    /** Rejects any option but the given ones, since the others belong to other subcommands. */
    private static CommandContext allowOnly(CommandContext context, Option... options) {
        for (Arguments.OptionValue given : context.arguments().options()) {
            if (!List.of(options).contains(given.option())) {
                throw new UsageError(given.option().name() + " is not an option of this subcommand");
            }
        }
        return context;
    }

    private static NextStep estimate(CommandContext context) {
        String name = context.arguments().last(NAME).orElseThrow(() -> new UsageError("estimate needs --name"));
        ApiRequest request = ApiRequest.get(Api.ESTIMATE).withQuery("name", name);
        JsonOutput.fetchAndPrint(context, request, ResourceEstimate.class, estimate -> {
            if (estimate.resources().isEmpty()) {
                throw new CommandFailure(
                        1,
                        "the history has no job of yours named like " + name
                                + " that succeeded or was killed at a limit");
            }
            ResourceEstimatePrinter.print(context.out(), estimate);
        });
        return NextStep.DONE;
    }

    private static NextStep web(CommandContext context) {
        SignInLink link = context.server().read(ApiRequest.post(Api.SIGN_IN_LINKS, Map.of()), SignInLink.class);
        context.out().line(link.url());
        context.writeStderr("The link signs one browser in as you, if it is opened within " + link.expiresIn() / 60
                + " minutes.\n");
        return NextStep.DONE;
    }

    private static NextStep suggest(CommandContext context) {
        if (!context.arguments().has(SUGGEST)) {
            throw new UsageError();
        }

        JsonOutput.fetchAndPrint(
                context,
                ApiRequest.get(Api.PARTITION_ADVICE),
                PartitionAdvice.class,
                advice -> PartitionAdvicePrinter.print(context.out(), advice));
        return NextStep.DONE;
    }

    private static NextStep snapshot(CommandContext context) {
        ApiRequest request = ApiRequest.get(SchedOption.path(context.arguments()) + Api.SNAPSHOT);
        context.out().copy(context.server().stream(request)).line("");
        return NextStep.DONE;
    }

    private static NextStep policy(CommandContext context) {
        ApiRequest request = ApiRequest.get(SchedOption.path(context.arguments()) + Api.POLICY);
        JsonOutput.fetchAndPrint(
                context, request, PolicyReport.class, report -> SchedulerPolicyPrinter.print(context, report));
        return NextStep.DONE;
    }
}
