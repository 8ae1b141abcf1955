package org.partita.commands.control;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.commands.syntax.UsageError;
import org.partita.core.api.Api;
import org.partita.core.api.JobAction;
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobRef;
import org.partita.core.json.Json;

/** Applies an action to the jobs that the operands name. One that is refused does not stop the others. */
public final class JobList {

    private final Call call;
    private int status;

    private JobList(Call call) {
        this.call = call;
    }

    /** Exits with the status of the last refusal. */
    static Next act(
            Call call,
            String route,
            Function<List<String>, List<JobAction>> actions,
            Function<Problem, Refusal> wording) {
        if (call.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        JobList list = new JobList(call);
        List<String> ids =
                call.arguments().operands().stream().filter(list::admit).toList();
        for (JobAction action : actions.apply(ids).stream()
                .filter(some -> !some.ids().isEmpty())
                .toList()) {
            JsonNode answer = call.server().json(Request.post(Api.JOBS + route, action));
            for (JsonNode problem : answer.required("errors")) {
                list.refuse(wording.apply(Json.MAPPER.convertValue(problem, Problem.class)));
            }
        }
        return Next.exit(list.status);
    }

    /** For an action that takes one job at a time. */
    public static Next each(Call call, Consumer<String> action) {
        if (call.arguments().operands().isEmpty()) {
            throw new UsageError();
        }
        JobList list = new JobList(call);
        for (String id : call.arguments().operands()) {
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
