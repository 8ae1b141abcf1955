package org.partita.commands.control;

import java.time.Duration;
import java.util.List;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.WaitRequest;
import org.partita.core.api.WaitResult;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ChildSummary;
import org.partita.core.job.JobIds;
import org.partita.core.json.Json;
import org.partita.core.syntax.CommandFailure;

/**
 * The qwait command, which waits for jobs to finish. It occupies no thread, and survives restarts of the server and of
 * the agent.
 */
public final class Qwait extends CliCommand {
    private static final Duration LONG_POLL_DURATION = Duration.ofMinutes(4);

    private static final int MAX_LISTED_FAILURES = 20;

    public Qwait() {
        super(
                "qwait",
                "Waits until jobs have finished, and exits with 1 if any failed. Inside a job it waits for that job's children\n"
                        + "unless others are named, and the job gives back its CPUs meanwhile.",
                "usage: qwait [job_identifier...]\n       qwait --version\n",
                List.of());
    }

    @Override
    public NextStep run(CommandContext context) {
        List<String> ids = context.arguments().ids();
        for (String id : ids) {
            if (JobIds.parse(id).isEmpty()) {
                throw new CommandFailure(2, "illegally formed job identifier: " + id);
            }
            if (!PbsDestination.belongsToThisServer(context.server(), id)) {
                throw ErrorCode.UNKNOWN_JOB.about(id);
            }
        }
        context.invocation().checkpoint(new byte[] {1}, Invocation.AGENT_RECONNECT_TIMEOUT);
        return poll(
                context,
                ApiRequest.post(Api.WAITS, new WaitRequest(ids.isEmpty() ? null : ids))
                        .withQuery("wait", Long.toString(LONG_POLL_DURATION.toSeconds()))
                        .withHeader(Api.IDEMPOTENCY_HEADER, context.invocation().id())
                        .withTimeout(LONG_POLL_DURATION.plusSeconds(30)));
    }

    private static NextStep poll(CommandContext context, ApiRequest request) {
        return new LongPoll(context, null)
                .send(
                        request,
                        answer -> {
                            WaitResult result = Json.readResponse(answer, WaitResult.class);
                            return result.done() ? report(result.failed()) : poll(context, request);
                        },
                        () -> poll(context, request));
    }

    private static NextStep report(List<String> failed) {
        if (!failed.isEmpty()) {
            throw new CommandFailure(
                    1,
                    "failed: " + String.join(" ", failed.subList(0, Math.min(MAX_LISTED_FAILURES, failed.size())))
                            + (failed.size() > MAX_LISTED_FAILURES
                                    ? (failed.size() > ChildSummary.MAX_LISTED_FAILURES ? " and at least " : " and ")
                                            + (failed.size() - MAX_LISTED_FAILURES) + " more"
                                    : ""));
        }
        return NextStep.DONE;
    }
}
