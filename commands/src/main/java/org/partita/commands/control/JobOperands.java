package org.partita.commands.control;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobRef;
import org.partita.core.json.Json;
import org.partita.core.syntax.UsageError;

/** Applies an action to the jobs that the operands name. A refusal for one job does not stop the others. */
public final class JobOperands {

    private final CommandContext context;
    private int status;

    private JobOperands(CommandContext context) {
        this.context = context;
    }

    /** Exits with the status of the last refusal. */
    public static NextStep applyAndExit(
            CommandContext context,
            String route,
            Function<List<String>, ?> action,
            Function<ProblemDetails, Refusal> toRefusal) {
        return NextStep.exit(apply(context, 0, route, action, toRefusal));
    }

    /** Returns the operand that precedes the job ids, such as qmove's destination. */
    static String firstOperand(CommandContext context) {
        return context.arguments().operands().stream().findFirst().orElseThrow(UsageError::new);
    }

    /**
     * Skips the given number of leading operands, applies the action to the rest, and returns the exit status of the
     * last refusal.
     */
    static int apply(
            CommandContext context,
            int skipped,
            String route,
            Function<List<String>, ?> action,
            Function<ProblemDetails, Refusal> toRefusal) {
        return applyInBatches(
                context, skipped, route, ids -> ids.isEmpty() ? List.of() : List.of(action.apply(ids)), toRefusal);
    }

    /** Like {@link #apply}, but it sends one request for each body that the function returns. */
    static int applyInBatches(
            CommandContext context,
            int skipped,
            String route,
            Function<List<String>, List<?>> bodies,
            Function<ProblemDetails, Refusal> toRefusal) {
        if (context.arguments().operands().size() <= skipped) {
            throw new UsageError();
        }
        JobOperands list = new JobOperands(context);
        List<String> ids = context.arguments().ids().stream()
                .skip(skipped)
                .filter(list::validateId)
                .toList();
        for (Object body : bodies.apply(ids)) {
            JsonNode answer = context.server().json(ApiRequest.post(Api.JOBS + route, body));
            for (JsonNode problem : answer.required("errors")) {
                list.reportRefusal(toRefusal.apply(Json.readResponse(problem, ProblemDetails.class)));
            }
            answer.path("warnings").forEach(warning -> context.printError(warning.asText()));
        }
        return list.status;
    }

    /** Applies an action that takes one job at a time. */
    public static NextStep applyToEach(CommandContext context, Consumer<String> action) {
        if (context.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        JobOperands list = new JobOperands(context);
        for (String id : context.arguments().ids()) {
            try {
                if (list.validateId(id)) {
                    action.accept(id);
                }
            } catch (Refusal refusal) {
                list.reportRefusal(refusal.about(id));
            }
        }
        return NextStep.exit(list.status);
    }

    /** Some of PBS's commands leave the id out of the error for a finished job. */
    public static Refusal refusalWithIdUnlessFinished(ProblemDetails problemDetails) {
        return problemDetails.code() == ErrorCode.JOB_FINISHED.number()
                ? problemDetails.toRefusal()
                : refusalWithId(problemDetails);
    }

    static Refusal refusalWithId(ProblemDetails problemDetails) {
        return problemDetails.toRefusal().about(String.valueOf(problemDetails.job()));
    }

    /** The server looks a job up by the number in its id, so the id of another server's job must not be sent. */
    private boolean validateId(String id) {
        if (JobRef.parse(id).isEmpty()) {
            context.printError("illegally formed job identifier: " + id);
            status = 1;
            return false;
        }
        if (!PbsDestination.belongsToThisServer(context.server(), id)) {
            reportRefusal(ErrorCode.UNKNOWN_JOB.about(id));
            return false;
        }
        return true;
    }

    private void reportRefusal(Refusal refusal) {
        context.printError(refusal.getMessage());
        status = refusal.code().exitCode();
    }
}
