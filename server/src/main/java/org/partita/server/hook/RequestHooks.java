package org.partita.server.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.Submission;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableFit;
import org.partita.core.hook.Description;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Run;
import org.partita.core.json.Json;
import org.partita.core.process.HookRunner;
import org.partita.core.process.Threads;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Alter;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the server's hooks, each request's in turn on one of a few threads. A request whose event has no hooks goes
 * straight on.
 */
public final class RequestHooks {
    private static final Logger LOG = LoggerFactory.getLogger(RequestHooks.class);
    private static final int MOST_RUNNING = 8;
    private static final int MOST_WAITING = 1000;

    /** Well under the minute that a command waits, so that little is done for those who have given up. */
    private static final long LONGEST_WAIT_SECONDS = 20;

    private final Writer writer;
    private final HookRunner runner;
    private final Context loop;
    private final ExecutorService threads = Threads.atMost(MOST_RUNNING, "hook");
    private int underWay;

    public RequestHooks(Writer writer, HookRunner runner, Context loop) {
        this.writer = writer;
        this.runner = runner;
        this.loop = loop;
    }

    /** A request as the hooks have left it, and the caller in whose name it goes on. */
    public record Passed<T>(Caller caller, T request) {}

    public boolean has(HookEvent event) {
        return !at(event).isEmpty()
                || UnreadableFit.ofEvent(writer.view(), event).isPresent();
    }

    /** Fails with the hooks' refusal, as do the other events. */
    public Future<Passed<Submission>> queuejob(Caller caller, Submission asked, boolean dryRun) {
        return run(
                HookEvent.QUEUEJOB,
                caller,
                asked,
                draft(JobAttributes.TABLE, asked.attributes(), asked.resources(), orEmpty(asked.variables())),
                draft -> Map.of("dry_run", dryRun, "job", draft.describe(caller.asOwner())),
                draft -> Submission.verbatim(
                        asked.script(),
                        asked.scriptBase64(),
                        asked.command(),
                        draft.attributes(),
                        draft.resources(),
                        draft.variables()));
    }

    /** No hook runs for a job that the caller may not change. */
    public Future<Passed<Alter>> modifyjob(Caller caller, long id, Alter asked) {
        Job job = writer.view().job(id).orElse(null);
        if (job == null || !caller.roleFor(job, writer.role(caller)).covers(Role.OWNER)) {
            return Future.failedFuture(ErrorCode.UNKNOWN_JOB.refusal());
        }
        Description present = Description.of(
                JobIds.format(job, writer.view().server().name()),
                job.queue(),
                job.spec(),
                job.activeRun().map(Run::placement).orElse(null),
                null);
        return run(
                HookEvent.MODIFYJOB,
                caller,
                asked,
                draft(JobAttributes.TABLE, asked.attributes(), asked.resources(), null),
                draft -> Map.of("job", present, "changes", draft.describe(null)),
                draft -> new Alter(draft.attributes(), draft.resources()));
    }

    public Future<Passed<ReservationRequest>> resvsub(Caller caller, ReservationRequest asked) {
        return run(
                HookEvent.RESVSUB,
                caller,
                asked,
                draft(ReservationAttributes.TABLE, asked.attributes(), asked.resources(), null),
                draft -> {
                    ObjectNode reservation = Json.MAPPER.valueToTree(asked);
                    reservation.setAll(Json.MAPPER.<ObjectNode>valueToTree(draft.describe(caller.asOwner())));
                    return Map.of("reservation", reservation);
                },
                draft -> asked.with(draft.attributes(), draft.resources()));
    }

    private List<Hook> at(HookEvent event) {
        return Hook.at(event, writer.view().all(Kind.HOOK));
    }

    private <T> Future<Passed<T>> run(
            HookEvent event,
            Caller caller,
            T asked,
            Draft draft,
            Function<Draft, Map<String, ?>> facts,
            Function<Draft, T> last) {
        Optional<Reason> lost = UnreadableFit.ofEvent(writer.view(), event);
        if (lost.isPresent()) {
            return Future.failedFuture(ErrorCode.HOOK_FAILED.because(lost.get().text()));
        }
        List<Hook> hooks = at(event);
        if (hooks.isEmpty()) {
            return Future.succeededFuture(new Passed<>(caller, asked));
        }
        if (underWay >= MOST_RUNNING + MOST_WAITING) {
            return Future.failedFuture(behind());
        }
        Chain chain = new Chain(runner, event, caller, writer.role(caller), facts);
        long since = System.nanoTime();
        Supplier<Passed<T>> work = () -> {
            if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - since) >= LONGEST_WAIT_SECONDS) {
                throw behind();
            }
            return new Passed<>(caller.afterHooks(), last.apply(chain.run(hooks, draft)));
        };
        underWay++;
        return Future.fromCompletionStage(CompletableFuture.supplyAsync(work, threads), loop)
                .andThen(done -> underWay--)
                .recover(failure ->
                        Future.failedFuture(failure instanceof CompletionException ? failure.getCause() : failure));
    }

    private Draft draft(
            AttributeTable table,
            @Nullable Map<String, String> attributes,
            @Nullable Map<String, String> resources,
            @Nullable Map<String, String> variables) {
        return new Draft(table, writer.view().catalog(), orEmpty(attributes), orEmpty(resources), variables);
    }

    private static Refusal behind() {
        LOG.warn("Refusing a request, since the hooks are behind");
        return ErrorCode.UNAVAILABLE.because("the site's hooks are behind; try again");
    }

    private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return map == null ? Map.of() : map;
    }
}
