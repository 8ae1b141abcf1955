package org.partita.server.machine.config;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Script;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** A hook that no longer runs on nodes keeps none of them offline. */
final class HookRules implements Rules<Hook> {
    @Override
    public Class<Hook> type() {
        return Hook.class;
    }

    @Override
    public Hook create(Step step, String name) {
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("a hook's name is up to 64 letters, digits and _.-");
        }
        if (step.state().find(Kind.HOOK, name).isPresent()) {
            throw ErrorCode.DUPLICATE.because("there is a hook of that name");
        }
        Limit.HOOKS.check(step.state().all(Kind.HOOK).size() + 1L);
        return new Hook(name, Settings.NONE, Script.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_HOOK.refusal();
    }

    @Override
    public List<String> check(Step step, Hook before, Hook after) {
        List<HookEvent> events = after.settings().find(Hook.EVENT).orElse(List.of());
        List<String> warnings = new ArrayList<>();
        if (Rules.changed(Hook.FREQ, before, after) && !events.contains(HookEvent.EXECHOST_PERIODIC)) {
            warnings.add("freq has no effect without the event exechost_periodic");
        }
        if (Rules.changed(Hook.FAIL_ACTION, before, after)) {
            for (Hook.FailAction action : after.settings().get(Hook.FAIL_ACTION)) {
                if (action == Hook.FailAction.OFFLINE_VNODES && events.stream().noneMatch(HookEvent::isOnNodes)) {
                    warnings.add("offline_vnodes has no effect without an event that runs on nodes");
                } else if (action != Hook.FailAction.OFFLINE_VNODES && action != Hook.FailAction.NONE) {
                    warnings.add(action.text() + " has no effect in Partita");
                }
            }
        }
        return warnings;
    }

    @Override
    public void follow(Step step, Hook before, Hook after) {
        if (before.runsOnNodes() && !after.runsOnNodes()) {
            release(step, after, Entry.SERVER);
        }
    }

    @Override
    public List<String> prepareDelete(Step step, Hook hook, String actor) {
        release(step, hook, actor);
        return List.of();
    }

    private static void release(Step step, Hook hook, String actor) {
        step.state()
                .nodes()
                .filter(node -> OfflineMarks.on(node).reasons().containsKey(hook.name()))
                .toList()
                .forEach(node -> step.put(OfflineMarks.set(node, hook.name(), null), Action.CHANGED, actor));
    }
}
