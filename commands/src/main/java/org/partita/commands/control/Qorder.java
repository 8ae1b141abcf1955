package org.partita.commands.control;

import java.util.ArrayList;
import java.util.List;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.core.api.Api;
import org.partita.core.api.JobControlRequest;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.UsageError;

/** The qorder command, which swaps the positions of two waiting jobs. */
public final class Qorder extends CliCommand {
    public Qorder() {
        super(
                "qorder",
                "Has two waiting jobs change places in the order of submission, and change queues if those differ.",
                "usage: qorder job_identifier job_identifier\n       qorder --version\n",
                List.of());
    }

    @Override
    public NextStep run(CommandContext context) {
        if (context.arguments().operands().size() != 2) {
            throw new UsageError();
        }
        List<String> ids = new ArrayList<>();
        NextStep malformed = JobOperands.applyToEach(
                context,
                id -> ids.add(
                        id.matches("[^.@]++") ? id + "." + context.server().serverName() : id));
        if (ids.size() < 2) {
            return malformed;
        }
        try {
            context.server().json(ApiRequest.post(Api.JOBS + "/swap", new JobControlRequest.Swap(ids)));
        } catch (Refusal refusal) {
            throw refusal.about(String.join(" or ", ids));
        }
        return NextStep.DONE;
    }
}
