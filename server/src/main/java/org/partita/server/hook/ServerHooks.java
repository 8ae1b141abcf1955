package org.partita.server.hook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.hook.HookJobDescription;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.Run;
import org.partita.core.json.Json;
import org.partita.core.process.DaemonThreadPools;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.server.job.command.AlterJob;
import org.partita.server.os.BlockingExecutor;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.ReadView;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the server's hooks on a small thread pool, with the hooks of one request in sequence. A request whose event has
 * no hooks passes through at once.
 */
public final class ServerHooks {
    private static final Logger LOG = LoggerFactory.getLogger(ServerHooks.class);
    private static final int MAX_RUNNING = 8;
    private static final int MAX_WAITING = 1000;

    /** Well under the client's timeout of one minute, so that little work is done for clients that have given up. */
    private static final long QUEUE_TIMEOUT_SECONDS = 20;

    private final ReadView readView;
    private final HookProgramRunner runner;
    private final BlockingExecutor blocking;
    private final ExecutorService threads = DaemonThreadPools.create(MAX_RUNNING, "hook");
    private int inProgress;

    public ServerHooks(ReadView readView, HookProgramRunner runner, BlockingExecutor blocking) {
        this.readView = readView;
        this.runner = runner;
        this.blocking = blocking;
    }

    /** A request as the hooks have changed it, and the caller in whose name it continues. */
    public record AcceptedRequest<T>(AuthenticatedCaller caller, T request) {}

    public boolean hasHooksFor(HookEvent event) {
        return !hooksFor(event).isEmpty()
                || UnreadableConfigCheck.checkHookEvent(readView.view(), event).isPresent();
    }

    /** The future fails with a refusal if a hook rejects the request or fails. The same holds for the other events. */
    public Future<AcceptedRequest<SubmitRequest>> queuejob(
            AuthenticatedCaller caller, SubmitRequest asked, boolean dryRun) {
        return run(
                HookEvent.QUEUEJOB,
                caller,
                asked,
                draft(JobAttributes.TABLE, asked.attributes(), asked.resources(), orEmpty(asked.variables())),
                draft -> Map.of("dry_run", dryRun, "job", draft.describe(caller.asOwner())),
                draft -> SubmitRequest.verbatim(
                        asked.script(),
                        asked.scriptBase64(),
                        asked.command(),
                        draft.attributes(),
                        draft.resources(),
                        draft.variables()));
    }

    /** No hook runs for a job that the caller may not change. */
    public Future<AcceptedRequest<AlterJob>> modifyjob(AuthenticatedCaller caller, long id, AlterJob asked) {
        Job job = readView.view().job(id).orElse(null);
        if (job == null || !caller.roleFor(job, readView.roleOf(caller)).isAtLeast(Role.OWNER)) {
            return Future.failedFuture(ErrorCode.UNKNOWN_JOB.refusal());
        }
        HookJobDescription present = HookJobDescription.of(
                JobIds.format(job, readView.view().server().name()),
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
                draft -> new AlterJob(draft.attributes(), draft.resources()));
    }

    public Future<AcceptedRequest<ReservationRequest>> resvsub(AuthenticatedCaller caller, ReservationRequest asked) {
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
                draft -> asked.withAttributesAndResources(draft.attributes(), draft.resources()));
    }

    private List<Hook> hooksFor(HookEvent event) {
        return Hook.forEvent(event, readView.view().all(ObjectKind.HOOK));
    }

    private <T> Future<AcceptedRequest<T>> run(
            HookEvent event,
            AuthenticatedCaller caller,
            T asked,
            HookRequestDraft draft,
            Function<HookRequestDraft, Map<String, ?>> eventFields,
            Function<HookRequestDraft, T> toRequest) {
        Optional<Reason> unreadable = UnreadableConfigCheck.checkHookEvent(readView.view(), event);
        if (unreadable.isPresent()) {
            return Future.failedFuture(
                    ErrorCode.HOOK_FAILED.because(unreadable.get().text()));
        }
        List<Hook> hooks = hooksFor(event);
        if (hooks.isEmpty()) {
            return Future.succeededFuture(new AcceptedRequest<>(caller, asked));
        }
        if (inProgress >= MAX_RUNNING + MAX_WAITING) {
            return Future.failedFuture(overloadedRefusal());
        }
        HookChain chain = new HookChain(runner, event, caller, readView.roleOf(caller), eventFields);
        long since = System.nanoTime();
        Supplier<AcceptedRequest<T>> work = () -> {
            if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - since) >= QUEUE_TIMEOUT_SECONDS) {
                throw overloadedRefusal();
            }
            return new AcceptedRequest<>(caller.afterHooks(), toRequest.apply(chain.run(hooks, draft)));
        };
        inProgress++;
        return blocking.run(threads, work).andThen(done -> inProgress--);
    }

    private HookRequestDraft draft(
            AttributeTable table,
            @Nullable Map<String, String> attributes,
            @Nullable Map<String, String> resources,
            @Nullable Map<String, String> variables) {
        return new HookRequestDraft(
                table, readView.view().catalog(), orEmpty(attributes), orEmpty(resources), variables);
    }

    private static Refusal overloadedRefusal() {
        LOG.warn("Refusing a request, since the hooks are behind");
        return ErrorCode.UNAVAILABLE.because("the site's hooks are behind; try again");
    }

    private static Map<String, String> orEmpty(@Nullable Map<String, String> map) {
        return map == null ? Map.of() : map;
    }
}
