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
import org.partita.core.hook.HookResponse;
import org.partita.core.json.PinnedFormat;
import org.partita.core.value.Text;
import org.partita.server.job.command.RequestedResourceParser;
import org.partita.server.state.AuthenticatedCaller;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one request through its hooks in order. Each hook sees the changes of the earlier ones, and the first that
 * rejects or fails ends the chain.
 *
 * @param eventFields returns the event's own input fields for the request in its current form
 */
record HookChain(
        HookProgramRunner runner,
        HookEvent event,
        AuthenticatedCaller caller,
        Role role,
        Function<HookRequestDraft, Map<String, ?>> eventFields) {
    private static final Logger LOG = LoggerFactory.getLogger(HookChain.class);

    @PinnedFormat("hook/requestor")
    private record Requestor(String user, List<String> groups, String host, String role) {}

    HookRequestDraft run(List<Hook> hooks, HookRequestDraft asked) {
        RequestedResourceParser.parse(asked.resources(), asked.catalog(), role);
        HookRequestDraft draft = asked.normalized();
        for (Hook hook : hooks) {
            draft = run(hook, draft);
        }
        return draft;
    }

    private HookRequestDraft run(Hook hook, HookRequestDraft draft) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "requestor",
                new Requestor(
                        caller.user(),
                        caller.groups(),
                        caller.host(),
                        role.name().toLowerCase(Locale.ROOT)));
        fields.putAll(new TreeMap<>(eventFields.apply(draft)));
        HookResponse hookResponse = runner.run(hook, event, fields);
        if (hookResponse.failure() != null) {
            throw failureRefusal(hook, hookResponse.failure());
        }
        hookResponse.rejectReason().ifPresent(message -> {
            throw new Refusal(ErrorCode.HOOK_REJECTED, message, "hook " + hook.name());
        });
        try {
            return draft.withChanges(hookResponse, changesFieldName());
        } catch (Refusal refusal) {
            String failure = "made a bad change: " + Text.excerpt(String.valueOf(refusal.getMessage()), 500);
            LOG.warn("Hook {} {}", hook.name(), failure);
            throw failureRefusal(hook, failure);
        }
    }

    private String changesFieldName() {
        return switch (event) {
            case RESVSUB -> "reservation";
            case MODIFYJOB -> "changes";
            default -> "job";
        };
    }

    /** Only a manager sees the details, because the output of a failing hook may contain secrets. */
    private Refusal failureRefusal(Hook hook, String failure) {
        return ErrorCode.HOOK_FAILED.because(
                hook.name() + (role.isAtLeast(Role.MANAGER) ? " " + failure : "; the server's log says why"));
    }
}
