package org.partita.server.config.command;

import static org.partita.server.config.command.ConfigRules.hasChanged;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Script;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Validates hooks. When a hook is deleted or stops running on nodes, it no longer keeps any node offline. */
final class HookConfigRules implements ConfigRules<Hook> {

    @Override
    public Hook create(Transaction transaction, String name) {
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("a hook's name is up to 64 letters, digits and _.-");
        }
        if (transaction.state().find(ObjectKind.HOOK, name).isPresent()) {
            throw ErrorCode.DUPLICATE.because("there is a hook of that name");
        }
        InputLimit.HOOKS.check(transaction.state().all(ObjectKind.HOOK).size() + 1L);
        return new Hook(name, Settings.NONE, Script.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, Hook before, Hook after) {
        List<HookEvent> events = after.settings().find(Hook.EVENT).orElse(List.of());
        List<String> warnings = new ArrayList<>();
        if (hasChanged(Hook.FREQ, before, after) && !events.contains(HookEvent.EXECHOST_PERIODIC)) {
            warnings.add("freq has no effect without the event exechost_periodic");
        }
        if (hasChanged(Hook.FAIL_ACTION, before, after)) {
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
    public void afterChange(Transaction transaction, Hook before, Hook after) {
        if (before.runsOnNodes() && !after.runsOnNodes()) {
            clearOfflineReasons(transaction, after, Actor.SERVER);
        }
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Hook hook, Actor actor) {
        clearOfflineReasons(transaction, hook, actor);
        return List.of();
    }

    private static void clearOfflineReasons(Transaction transaction, Hook hook, Actor actor) {
        ClusterState state = transaction.state();
        state.nodes()
                .filter(node -> OfflineReasons.on(node).reasons().containsKey(hook.name()))
                .toList()
                .forEach(node ->
                        transaction.put(OfflineReasons.set(node, hook.name(), null), ChangeAction.CHANGED, actor));
    }
}
