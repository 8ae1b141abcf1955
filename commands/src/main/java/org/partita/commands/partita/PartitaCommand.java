package org.partita.commands.partita;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.JsonDocument;
import org.partita.commands.query.SchedOption;
import org.partita.core.api.Api;
import org.partita.core.api.PartitionAdvice;
import org.partita.core.api.PolicyReport;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** The subcommands of partita that act as the caller. */
public final class PartitaCommand implements Command {
    private static final Option SUGGEST =
            Option.flag("--suggest", "With partitions: find the groups of queues and nodes that never compete");
    private static final Syntax SYNTAX = new Syntax(
            "partita",
            "policy prints the policy that a scheduler follows, and how its passes have gone.\n"
                    + "snapshot prints, as JSON, the jobs and objects that a scheduler sees; 'partita simulate --live' reads it.\n"
                    + "partitions --suggest prints the qmgr lines that make a partition of each group that competes with no other.\n"
                    + "token prints a new token that acts as you: in the REST API, and as " + Api.TOKEN_VARIABLE
                    + " on a host with no agent.",
            """
            usage: partita policy [-I sched_name] [-F json]
                   partita snapshot [-I sched_name]
                   partita partitions --suggest [-F json]
                   partita token create
            """,
            List.of(SchedOption.OPTION, JsonDocument.OPTION, SUGGEST));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        List<String> words = call.arguments().operands();
        if (call.arguments().has(SUGGEST)) {
            if (!words.equals(List.of("partitions")) || call.arguments().has(SchedOption.OPTION)) {
                throw new UsageError();
            }
            suggest(call);
        } else if (words.equals(List.of("policy"))) {
            policy(call);
        } else if (words.equals(List.of("snapshot")) && !call.arguments().has(JsonDocument.OPTION)) {
            snapshot(call);
        } else if (words.equals(List.of("token", "create"))
                && call.arguments().options().isEmpty()) {
            call.out()
                    .line(call.server()
                            .json(Request.post(Api.TOKENS, Map.of()))
                            .required("token")
                            .asText());
        } else {
            throw new UsageError();
        }
        return Next.DONE;
    }

    private static void suggest(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        PartitionAdvice advice = call.server().read(Request.get(Api.PARTITION_ADVICE), PartitionAdvice.class);
        if (json) {
            JsonDocument.print(call.out(), advice);
        } else {
            AdviceText.print(call.out(), advice);
        }
    }

    private static void snapshot(Call call) {
        Request request = Request.get(SchedOption.path(call.arguments()) + Api.SNAPSHOT);
        try (Reader json = new InputStreamReader(call.server().stream(request), UTF_8)) {
            json.transferTo(call.out().writer());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        call.out().line("");
    }

    private static void policy(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        PolicyReport report =
                call.server().read(Request.get(SchedOption.path(call.arguments()) + Api.POLICY), PolicyReport.class);
        if (json) {
            JsonDocument.print(call.out(), report);
        } else {
            PolicyText.print(call, report);
        }
    }
}
