package org.partita.commands.pbsfs;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.layout.Lines;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.api.NewUsage;
import org.partita.core.api.Reconfiguration;
import org.partita.core.api.ShareReport;
import org.partita.core.attribute.Edit;
import org.partita.core.error.Refusal;
import org.partita.core.fairshare.Standings;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** pbsfs. */
public final class Pbsfs implements Command {
    /** What it can do. The usage of one that takes operands is PBS's line. */
    private record Mode(Option option, int operands, String usage, boolean prints, Consumer<Call> action) {}

    private static final Option ENTITY = Option.valued("-g", "entity", "Show one entity, and its path from the root");
    private static final Option LOAD =
            Option.valued("--load", "FILE", "Replace the tree with that of a resource_group file; - is standard input");

    private static final Mode TABLE = new Mode(
            Option.flag("-p", "List the tree with its shares and usage; the default"),
            0,
            "-p",
            true,
            call -> list(call, ShareText::table));

    private static final List<Mode> MODES = List.of(
            TABLE,
            new Mode(Option.flag("-t", "Draw the tree"), 0, "-t", true, call -> list(call, ShareText::tree)),
            new Mode(ENTITY, 0, "-g <fairshare_entity>", true, Pbsfs::entity),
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
                    Pbsfs::assign),
            new Mode(Option.flag("-d", "Decay all usage once"), 0, "-d", false, call -> post(call, "/decay", Map.of())),
            new Mode(
                    Option.flag("-e", "Forget the usage of those whom the tree does not name"),
                    0,
                    "-e",
                    false,
                    call -> post(call, "/trim", Map.of())),
            new Mode(LOAD, 0, "--load <file>", false, Pbsfs::load));

    private static final Syntax SYNTAX = new Syntax(
            "pbsfs",
            "Shows and changes a scheduler's fairshare tree and usage. Without query_other_jobs, users see only their own branch.",
            """
            usage: pbsfs [-I sched_name] [-F json] [-p | -t | -g entity | -c entity1 entity2]
                   pbsfs [-I sched_name] -s entity usage | -d | -e | --load file
            """,
            Stream.concat(
                            Stream.of(SchedOption.OPTION, JsonDocument.OPTION),
                            MODES.stream().map(Mode::option))
                    .toList());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Mode mode = mode(call.arguments());
        if (call.arguments().operands().size() != mode.operands()) {
            return fail(call, "Usage: pbsfs [-I sched_name] " + mode.usage());
        }
        try {
            mode.action().accept(call);
            return Next.DONE;
        } catch (Refusal refusal) {
            return switch (refusal.code()) {
                case UNKNOWN_SCHED -> fail(call, "Scheduler " + SchedOption.name(call.arguments()) + " does not exist");
                case UNKNOWN_ENTITY -> fail(call, refusal.line());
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
        if (JsonDocument.isAsked(arguments) && !mode.prints()) {
            throw new UsageError(mode.option().name() + " prints nothing, so it takes no -F");
        }
        return mode;
    }

    /** PBS's pbsfs does not put its name before these lines. */
    private static Next fail(Call call, String line) {
        call.error(Lines.visible(line) + "\n");
        return Next.exit(1);
    }

    private static void list(Call call, Consumer<ShareText> layout) {
        ShareReport report = report(call);
        show(call, report, () -> layout.accept(new ShareText(report, call.out())));
    }

    private static void entity(Call call) {
        String name = call.arguments().last(ENTITY).orElseThrow();
        ShareReport report = report(call);
        ShareReport.Standing entity = report.tree().stream()
                .filter(standing -> standing.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Standings.unknown(name));
        show(call, entity, () -> new ShareText(report, call.out()).entity(entity));
    }

    private static void compare(Call call) {
        List<String> pair = call.arguments().operands();
        ShareReport.Comparison comparison = call.server()
                .read(
                        Request.get(path(call) + "/compare")
                                .with("a", pair.get(0))
                                .with("b", pair.get(1)),
                        ShareReport.Comparison.class);
        String line = Objects.requireNonNullElse(comparison.first(), String.join(" == ", pair));
        show(call, comparison, () -> call.out().line(Lines.visible(line)));
    }

    private static void assign(Call call) {
        List<String> words = call.arguments().operands();
        try {
            post(
                    call,
                    "/usage",
                    new NewUsage(words.get(0), new BigDecimal(words.get(1).strip()).doubleValue()));
        } catch (NumberFormatException e) {
            throw new Failure(1, "usage must be a number, not '" + words.get(1) + "'");
        }
    }

    private static void load(Call call) {
        Edit edit = TreeFile.read(call.invocation(), call.arguments().last(LOAD).orElseThrow());
        call.server().json(Request.patch(SchedOption.path(call.arguments()), new Reconfiguration(null, List.of(edit))));
    }

    private static void show(Call call, Object answer, Runnable asText) {
        if (JsonDocument.isAsked(call.arguments())) {
            JsonDocument.print(call.out(), answer);
        } else {
            asText.run();
        }
    }

    private static ShareReport report(Call call) {
        return call.server().read(Request.get(path(call)), ShareReport.class);
    }

    private static void post(Call call, String route, Object body) {
        call.server().json(Request.post(path(call) + route, body));
    }

    private static String path(Call call) {
        return SchedOption.path(call.arguments()) + Api.FAIRSHARE;
    }
}
