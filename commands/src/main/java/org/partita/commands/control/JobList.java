package org.partita.commands.control;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.api.Api;
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobRef;
import org.partita.core.json.Json;
import org.partita.core.syntax.UsageError;

/** Applies an action to the jobs that the operands name. One that is refused does not stop the others. */
public final class JobList {

    private final Call call;
    private int status;

    private JobList(Call call) {
        this.call = call;
    }

    /** Exits with the status of the last refusal. */
    public static Next act(
            Call call, String route, Function<List<String>, ?> action, Function<Problem, Refusal> wording) {
        return Next.exit(apply(call, 0, route, action, wording));
    }

    /** For a command whose jobs follow another operand. */
    static String firstOperand(Call call) {
        return call.arguments().operands().stream().findFirst().orElseThrow(UsageError::new);
    }

    /** Passes over some operands, and gives the status of the last refusal. */
    static int apply(
            Call call,
            int skipped,
            String route,
            Function<List<String>, ?> action,
            Function<Problem, Refusal> wording) {
        return inParts(call, skipped, route, ids -> ids.isEmpty() ? List.of() : List.of(action.apply(ids)), wording);
    }

    /** The same with a request for each of some bodies. */
    static int inParts(
            Call call,
            int skipped,
            String route,
            Function<List<String>, List<?>> bodies,
            Function<Problem, Refusal> wording) {
        if (call.arguments().operands().size() <= skipped) {
            throw new UsageError();
        }
        JobList list = new JobList(call);
        List<String> ids = call.arguments().ids().stream()
                .skip(skipped)
                .filter(list::admit)
                .toList();
        for (Object body : bodies.apply(ids)) {
            JsonNode answer = call.server().json(Request.post(Api.JOBS + route, body));
            for (JsonNode problem : answer.required("errors")) {
                list.refuse(wording.apply(Json.answer(problem, Problem.class)));
            }
            answer.path("warnings").forEach(warning -> call.complain(warning.asText()));
        }
        return list.status;
    }

    /** For an action that takes one job at a time. */
    public static Next each(Call call, Consumer<String> action) {
        if (call.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        JobList list = new JobList(call);
        for (String id : call.arguments().ids()) {
            try {
                if (list.admit(id)) {
                    action.accept(id);
                }
            } catch (Refusal refusal) {
                list.refuse(refusal.about(id));
            }
        }
        return Next.exit(list.status);
    }

    /** Some of PBS's commands leave the id out of one line. */
    public static Refusal namingAnUnfinishedJob(Problem problem) {
        return problem.code() == ErrorCode.JOB_FINISHED.number() ? problem.refusal() : namingTheJob(problem);
    }

    static Refusal namingTheJob(Problem problem) {
        return problem.refusal().about(String.valueOf(problem.job()));
    }

    /** The server goes by an id's number, so another server's job must not reach it. */
    private boolean admit(String id) {
        if (JobRef.parse(id).isEmpty()) {
            call.complain("illegally formed job identifier: " + id);
            status = 1;
            return false;
        }
        if (!Destination.isOfServer(call.server(), id)) {
            refuse(ErrorCode.UNKNOWN_JOB.about(id));
            return false;
        }
        return true;
    }

    private void refuse(Refusal refusal) {
        call.complain(refusal.getMessage());
        status = refusal.code().exitCode();
    }
}
