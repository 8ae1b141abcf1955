package org.partita.commands.control;

import java.time.Duration;
import java.util.List;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.LongPoll;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.api.Api;
import org.partita.core.api.WaitRequest;
import org.partita.core.api.WaitResult;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobIds;
import org.partita.core.job.Members;
import org.partita.core.json.Json;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Syntax;

/** qwait. It holds no thread, and outlasts restarts of the server and of the agent. */
public final class Qwait implements Command {
    private static final Duration POLL = Duration.ofMinutes(4);

    private static final Duration WAIT_FOR_AGENT = Duration.ofMinutes(10);
    private static final int MOST_NAMED = 20;
    private static final Syntax SYNTAX = new Syntax(
            "qwait",
            "Waits until jobs have finished, and exits with 1 if any failed. Inside a job it waits for that job's children\n"
                    + "unless others are named, and the job gives back its CPUs meanwhile.",
            "usage: qwait [job_identifier...]\n       qwait --version\n",
            List.of());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        List<String> ids = call.arguments().ids();
        for (String id : ids) {
            if (JobIds.number(id).isEmpty()) {
                throw new Failure(2, "illegally formed job identifier: " + id);
            }
            if (!Destination.isOfServer(call.server(), id)) {
                throw ErrorCode.UNKNOWN_JOB.about(id);
            }
        }
        call.invocation().checkpoint(new byte[] {1}, WAIT_FOR_AGENT);
        return ask(
                call,
                Request.post(Api.WAITS, new WaitRequest(ids.isEmpty() ? null : ids))
                        .with("wait", Long.toString(POLL.toSeconds()))
                        .withHeader(Api.IDEMPOTENCY_HEADER, call.invocation().id())
                        .withPatience(POLL.plusSeconds(30)));
    }

    private static Next ask(Call call, Request request) {
        return new LongPoll(call, null)
                .ask(
                        request,
                        answer -> {
                            WaitResult result = Json.answer(answer, WaitResult.class);
                            return result.done() ? report(result.failed()) : ask(call, request);
                        },
                        () -> ask(call, request));
    }

    private static Next report(List<String> failed) {
        if (!failed.isEmpty()) {
            throw new Failure(
                    1,
                    "failed: " + String.join(" ", failed.subList(0, Math.min(MOST_NAMED, failed.size())))
                            + (failed.size() > MOST_NAMED
                                    ? (failed.size() > Members.MOST_LISTED ? " and at least " : " and ")
                                            + (failed.size() - MOST_NAMED) + " more"
                                    : ""));
        }
        return Next.DONE;
    }
}
