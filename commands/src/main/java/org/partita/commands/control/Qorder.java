package org.partita.commands.control;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.core.api.Api;
import org.partita.core.api.JobOrder;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qorder. */
public final class Qorder implements Command {
    private static final Syntax SYNTAX = new Syntax(
            "qorder",
            "Has two waiting jobs change places in the order of submission, and change queues if those differ.",
            "usage: qorder job_identifier job_identifier\n       qorder --version\n",
            List.of());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (call.arguments().operands().size() != 2) {
            throw new UsageError();
        }
        List<String> ids = new ArrayList<>();
        Next malformed = JobList.each(
                call,
                id -> ids.add(id.matches("[^.@]++") ? id + "." + call.server().serverName() : id));
        if (ids.size() < 2) {
            return malformed;
        }
        try {
            call.server().json(Request.post(Api.JOBS + "/swap", new JobOrder.Swap(ids)));
        } catch (Refusal refusal) {
            throw refusal.about(String.join(" or ", ids));
        }
        return Next.DONE;
    }
}
