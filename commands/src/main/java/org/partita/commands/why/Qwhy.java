package org.partita.commands.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.control.JobOperands;
import org.partita.commands.layout.JsonOutput;
import org.partita.core.api.Api;
import org.partita.core.api.JobExplanation;

/** The qwhy command, which explains why a job waits. */
public final class Qwhy extends CliCommand {
    public Qwhy() {
        super(
                "qwhy",
                "Says why a job waits, when it should start, and what would let it start sooner.",
                "usage: qwhy [-F json] job_identifier...\n",
                List.of(JsonOutput.OPTION));
    }

    @Override
    public NextStep run(CommandContext context) {
        boolean json = JsonOutput.isRequested(context.arguments());
        List<JobExplanation> explained = new ArrayList<>();
        NextStep next = JobOperands.applyToEach(context, id -> {
            JobExplanation explanation = context.server()
                    .read(ApiRequest.get(ApiRequest.memberPath(Api.JOBS, id) + Api.WHY), JobExplanation.class);
            if (!json) {
                context.out().print(explained.isEmpty() ? "" : "\n");
                JobExplanationPrinter.print(context, explanation);
            }
            explained.add(explanation);
        });
        if (json) {
            JsonOutput.print(context.out(), Map.of("jobs", explained));
        }
        return next;
    }
}
