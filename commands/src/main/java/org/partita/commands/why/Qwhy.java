package org.partita.commands.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.control.JobList;
import org.partita.commands.layout.JsonDocument;
import org.partita.core.api.Api;
import org.partita.core.api.Explanation;
import org.partita.core.syntax.Syntax;

/** qwhy. */
public final class Qwhy implements Command {
    private static final Syntax SYNTAX = new Syntax(
            "qwhy",
            "Says why a job waits, when it should start, and what would let it start sooner.",
            "usage: qwhy [-F json] job_identifier...\n",
            List.of(JsonDocument.OPTION));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        boolean json = JsonDocument.isAsked(call.arguments());
        List<Explanation> explained = new ArrayList<>();
        Next next = JobList.each(call, id -> {
            Explanation explanation =
                    call.server().read(Request.get(Request.member(Api.JOBS, id) + Api.WHY), Explanation.class);
            if (!json) {
                call.out().print(explained.isEmpty() ? "" : "\n");
                ExplanationText.print(call, explanation);
            }
            explained.add(explanation);
        });
        if (json) {
            JsonDocument.print(call.out(), Map.of("jobs", explained));
        }
        return next;
    }
}
