package org.partita.commands.pbsfs;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.JsonOutput;
import org.partita.commands.layout.TerminalText;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.api.FairshareTreeReport;
import org.partita.core.api.SetUsageRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.error.Refusal;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The pbsfs command, which shows and changes a scheduler's fairshare tree and usage. */
public final class Pbsfs extends CliCommand {
    /** One action of pbsfs. For an action that takes operands, the usage is the line that PBS prints. */
    private record Mode(Option option, int operands, String usage, boolean prints, Consumer<CommandContext> action) {}

    private static final Option ENTITY =
            Option.withValue("-g", "entity", "Show one entity, and its path from the root");
    private static final Option LOAD = Option.withValue(
            "--load", "FILE", "Replace the tree with that of a resource_group file; - is standard input");

    private static final Mode TABLE = new Mode(
            Option.flag("-p", "List the tree with its shares and usage; the default"),
            0,
            "-p",
            true,
            context -> list(context, FairshareTreePrinter::printTable));

    private static final List<Mode> MODES = List.of(
            TABLE,
            new Mode(
                    Option.flag("-t", "Draw the tree"),
                    0,
                    "-t",
                    true,
                    context -> list(context, FairshareTreePrinter::printTree)),
            new Mode(ENTITY, 0, "-g <fairshare_entity>", true, Pbsfs::showEntity),
            new Mode(
                    Option.flag("-c", "Say whose jobs go first, of two entities"),
                    2,
                    "-c <entity1> <entity2>",
                    true,
                    Pbsfs::compare),
            new Mode(
                    Option.flag("-s", "Set an entity's usage"),
                    2,
                    "-s <fairshare_entity> <usage>",
                    false,
                    Pbsfs::setUsage),
            new Mode(
                    Option.flag("-d", "Decay all usage once"),
                    0,
                    "-d",
                    false,
                    context -> post(context, "/decay", Map.of())),
            new Mode(
                    Option.flag("-e", "Forget the usage of those whom the tree does not name"),
                    0,
                    "-e",
                    false,
                    context -> post(context, "/trim", Map.of())),
            new Mode(LOAD, 0, "--load <file>", false, Pbsfs::load));

    public Pbsfs() {
        super(
                "pbsfs",
                "Shows and changes a scheduler's fairshare tree and usage. Without query_other_jobs, users see only their own branch.",
                """
                usage: pbsfs [-I sched_name] [-F json] [-p | -t | -g entity | -c entity1 entity2]
                       pbsfs [-I sched_name] -s entity usage | -d | -e | --load file
                """,
                Stream.concat(
                                Stream.of(SchedOption.OPTION, JsonOutput.OPTION),
                                MODES.stream().map(Mode::option))
                        .toList());
    }

    @Override
    public NextStep run(CommandContext context) {
        Mode mode = mode(context.arguments());
        if (context.arguments().operands().size() != mode.operands()) {
            return fail(context, "Usage: pbsfs [-I sched_name] " + mode.usage());
        }
        try {
            mode.action().accept(context);
            return NextStep.DONE;
        } catch (Refusal refusal) {
            return switch (refusal.code()) {
                case UNKNOWN_SCHED ->
                    fail(context, "Scheduler " + SchedOption.name(context.arguments()) + " does not exist");
                case UNKNOWN_ENTITY -> fail(context, refusal.line());
                default -> throw refusal;
            };
        }
    }

    private static Mode mode(Arguments arguments) {
        List<Mode> chosen = MODES.stream()
                .flatMap(mode -> arguments.all(mode.option()).stream().map(use -> mode))
                .toList();
        if (chosen.size() > 1) {
            throw new UsageError("give only one of -p, -t, -g, -c, -s, -d, -e and --load");
        }
        Mode mode = chosen.isEmpty() ? TABLE : chosen.get(0);
        if (JsonOutput.isRequested(arguments) && !mode.prints()) {
            throw new UsageError(mode.option().name() + " prints nothing, so it takes no -F");
        }
        return mode;
    }

    /** PBS's pbsfs does not put its name before these lines. */
    private static NextStep fail(CommandContext context, String line) {
        context.writeStderr(TerminalText.escapeControls(line) + "\n");
        return NextStep.exit(1);
    }

    private static void list(CommandContext context, Consumer<FairshareTreePrinter> layout) {
        JsonOutput.fetchAndPrint(
                context,
                ApiRequest.get(path(context)),
                FairshareTreeReport.class,
                report -> layout.accept(new FairshareTreePrinter(report, context.out())));
    }

    private static void showEntity(CommandContext context) {
        String name = context.arguments().last(ENTITY).orElseThrow();
        FairshareTreeReport report = context.server().read(ApiRequest.get(path(context)), FairshareTreeReport.class);
        FairshareTreeReport.Entry entity = report.tree().stream()
                .filter(entry -> entry.name().equals(name))
                .findFirst()
                .orElseThrow(() -> FairshareTree.unknown(name));
        if (JsonOutput.isRequested(context.arguments())) {
            JsonOutput.print(context.out(), entity);
        } else {
            new FairshareTreePrinter(report, context.out()).printEntity(entity);
        }
    }

    private static void compare(CommandContext context) {
        List<String> pair = context.arguments().operands();
        ApiRequest request = ApiRequest.get(path(context) + "/compare")
                .withQuery("a", pair.get(0))
                .withQuery("b", pair.get(1));
        JsonOutput.fetchAndPrint(context, request, FairshareTreeReport.Comparison.class, comparison -> {
            String line = Objects.requireNonNullElse(comparison.first(), String.join(" == ", pair));
            context.out().line(TerminalText.escapeControls(line));
        });
    }

    private static void setUsage(CommandContext context) {
        List<String> words = context.arguments().operands();
        try {
            post(
                    context,
                    "/usage",
                    new SetUsageRequest(
                            words.get(0), new BigDecimal(words.get(1).strip()).doubleValue()));
        } catch (NumberFormatException e) {
            throw new CommandFailure(1, "usage must be a number, not '" + words.get(1) + "'");
        }
    }

    private static void load(CommandContext context) {
        AttributeEdit edit = ResourceGroupFileReader.read(
                context, context.arguments().last(LOAD).orElseThrow());
        context.server()
                .json(ApiRequest.patch(
                        SchedOption.path(context.arguments()), new ConfigEditRequest(null, List.of(edit))));
    }

    private static void post(CommandContext context, String route, Object body) {
        context.server().json(ApiRequest.post(path(context) + route, body));
    }

    private static String path(CommandContext context) {
        return SchedOption.path(context.arguments()) + Api.FAIRSHARE;
    }
}
