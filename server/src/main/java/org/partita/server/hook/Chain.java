package org.partita.server.hook;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.hook.Answer;
import org.partita.core.json.PinnedFormat;
import org.partita.core.process.HookRunner;
import org.partita.core.value.Text;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.AskedResources;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One request's way through its hooks. Each sees the changes of those before it, and the first to reject or fail ends it.
 *
 * @param facts the event's own fields, for a request as it stands
 */
record Chain(HookRunner runner, HookEvent event, Caller caller, Role role, Function<Draft, Map<String, ?>> facts) {
    private static final Logger LOG = LoggerFactory.getLogger(Chain.class);

    @PinnedFormat("hook/requestor")
    private record Requestor(String user, List<String> groups, String host, String role) {}

    Draft run(List<Hook> hooks, Draft asked) {
        AskedResources.parse(asked.resources(), asked.catalog(), role);
        Draft draft = asked.tidied();
        for (Hook hook : hooks) {
            draft = run(hook, draft);
        }
        return draft;
    }

    private Draft run(Hook hook, Draft draft) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "requestor",
                new Requestor(
                        caller.user(),
                        caller.groups(),
                        caller.host(),
                        role.name().toLowerCase(Locale.ROOT)));
        fields.putAll(new TreeMap<>(facts.apply(draft)));
        Answer answer = runner.run(hook, event, fields);
        if (answer.failure() != null) {
            throw failed(hook, answer.failure());
        }
        answer.reject().ifPresent(message -> {
            throw new Refusal(ErrorCode.HOOK_REJECTED, message, "hook " + hook.name());
        });
        try {
            return draft.changed(answer, subject());
        } catch (Refusal refusal) {
            String failure = "made a bad change: " + Text.excerpt(String.valueOf(refusal.getMessage()), 500);
            LOG.warn("Hook {} {}", hook.name(), failure);
            throw failed(hook, failure);
        }
    }

    private String subject() {
        return switch (event) {
            case RESVSUB -> "reservation";
            case MODIFYJOB -> "changes";
            default -> "job";
        };
    }

    /** What a failing hook printed may be secret. */
    private Refusal failed(Hook hook, String failure) {
        return ErrorCode.HOOK_FAILED.because(
                hook.name() + (role.covers(Role.MANAGER) ? " " + failure : "; the server's log says why"));
    }
}
