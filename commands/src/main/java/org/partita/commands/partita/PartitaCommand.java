package org.partita.commands.partita;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.manual.Page;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.api.Estimate;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.api.PolicyReport;
import org.partita.core.api.SignInLink;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** The subcommands of partita that act as the caller. */
public final class PartitaCommand implements Command {
    static final Option NAME = Option.valued(
            "--name",
            "name",
            "With estimate: the job's name. With token create: the token's. With host invite: the one host to admit");
    private static final Option SUGGEST =
            Option.flag("--suggest", "With partitions: find the groups of queues and nodes that never compete");
    private static final Syntax SYNTAX = new Syntax(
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
                                    JsonDocument.OPTION,
                                    SUGGEST,
                                    NAME,
                                    AuditCommands.LAST,
                                    TokenCommands.READ_ONLY,
                                    TokenCommands.EXPIRES,
                                    TokenCommands.USER,
                                    TokenCommands.ALL),
                            ReportCommand.PARAMETERS.stream())
                    .toList());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Syntax syntaxFor(Arguments arguments) {
        return Page.of(SYNTAX)
                .subcommands()
                .filter(page -> arguments.operands().stream()
                        .limit(1)
                        .anyMatch(word -> page.name().equals("partita " + word)))
                .findFirst()
                .map(Page::syntax)
                .orElse(SYNTAX);
    }

    @Override
    public Next run(Call call) {
        List<String> words = call.arguments().operands();
        if (words.size() > 2 && words.subList(0, 2).equals(List.of("token", "revoke"))) {
            return TokenCommands.revoke(taking(call), words.subList(2, words.size()));
        }
        if (words.size() > 2 && words.subList(0, 2).equals(List.of("host", "revoke"))) {
            return HostCommands.revoke(taking(call), words.subList(2, words.size()));
        }
        if (!words.isEmpty() && words.get(0).equals("report")) {
            return ReportCommand.run(call, words.subList(1, words.size()));
        }
        if (words.indexOf("changes") == 0) {
            return AuditCommands.changes(
                    taking(call, TokenCommands.USER, AuditCommands.LAST, JsonDocument.OPTION),
                    words.subList(1, words.size()));
        }
        return switch (String.join(" ", words)) {
            case "policy" -> policy(taking(call, SchedOption.OPTION, JsonDocument.OPTION));
            case "budget" -> BalanceText.print(taking(call, JsonDocument.OPTION));
            case "check" -> AuditCommands.check(taking(call, JsonDocument.OPTION));
            case "snapshot" -> snapshot(taking(call, SchedOption.OPTION));
            case "partitions" -> suggest(taking(call, SUGGEST, JsonDocument.OPTION));
            case "estimate" -> estimate(taking(call, NAME, JsonDocument.OPTION));
            case "web" -> web(taking(call));
            case "token create" ->
                TokenCommands.create(taking(call, NAME, TokenCommands.READ_ONLY, TokenCommands.EXPIRES));
            case "token list" ->
                TokenCommands.list(taking(call, TokenCommands.USER, TokenCommands.ALL, JsonDocument.OPTION));
            case "host invite" -> HostCommands.invite(taking(call, NAME, TokenCommands.EXPIRES));
            case "host uninvite" -> HostCommands.uninvite(taking(call));
            case "host list" -> HostCommands.list(taking(call, JsonDocument.OPTION));
            default -> throw new UsageError();
        };
    }

    /** Refuses the options of the other subcommands. */
    private static Call taking(Call call, Option... options) {
        for (Arguments.Given given : call.arguments().options()) {
            if (!List.of(options).contains(given.option())) {
                throw new UsageError(given.option().name() + " is not an option of this subcommand");
            }
        }
        return call;
    }

    private static Next estimate(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        String name = call.arguments().last(NAME).orElseThrow(() -> new UsageError("estimate needs --name"));
        Estimate estimate = call.server().read(Request.get(Api.ESTIMATE).with("name", name), Estimate.class);
        if (json) {
            JsonDocument.print(call.out(), estimate);
        } else if (estimate.resources().isEmpty()) {
            throw new Failure(
                    1,
                    "the history has no job of yours named like " + name + " that succeeded or was killed at a limit");
        } else {
            EstimateText.print(call.out(), estimate);
        }
        return Next.DONE;
    }

    private static Next web(Call call) {
        SignInLink link = call.server().read(Request.post(Api.SIGN_IN_LINKS, Map.of()), SignInLink.class);
        call.out().line(link.url());
        call.error("The link signs one browser in as you, if it is opened within " + link.expiresIn() / 60
                + " minutes.\n");
        return Next.DONE;
    }

    private static Next suggest(Call call) {
        if (!call.arguments().has(SUGGEST)) {
            throw new UsageError();
        }
        boolean json = JsonDocument.isAsked(call.arguments());
        PartitionAdvice advice = call.server().read(Request.get(Api.PARTITION_ADVICE), PartitionAdvice.class);
        if (json) {
            JsonDocument.print(call.out(), advice);
        } else {
            AdviceText.print(call.out(), advice);
        }
        return Next.DONE;
    }

    private static Next snapshot(Call call) {
        Request request = Request.get(SchedOption.path(call.arguments()) + Api.SNAPSHOT);
        call.out().copy(call.server().stream(request)).line("");
        return Next.DONE;
    }

    private static Next policy(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        PolicyReport report =
                call.server().read(Request.get(SchedOption.path(call.arguments()) + Api.POLICY), PolicyReport.class);
        if (json) {
            JsonDocument.print(call.out(), report);
        } else {
            PolicyText.print(call, report);
        }
        return Next.DONE;
    }
}
