package org.partita.server.hook.command;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.AttributeEditor;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.state.Actor;
import org.partita.core.wire.FromMom;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Applies a hook's report about a mom's host. The host's vnodes go offline and come back with it. Replies with the
 * reasons why any edits to the mom's own node were refused.
 */
public record ApplyHookReport(String mom, FromMom.HookReport report) implements StateCommand<List<String>> {
    @Override
    public List<String> decide(Transaction transaction) {
        List<String> refused = new ArrayList<>();
        if (transaction
                .state()
                .find(ObjectKind.HOOK, report.hook())
                .filter(hook -> ((Hook) hook).runsOnNodes())
                .isEmpty()) {
            return refused;
        }
        for (Node before : transaction.state().nodesOfMom(mom).toList()) {
            Node after = OfflineReasons.set(before, report.hook(), report.offline());
            try {
                after = before.name().equals(mom) ? applyEdits(transaction, after) : after;
            } catch (Refusal refusal) {
                refused.add(String.valueOf(refusal.getMessage()));
            }
            if (!after.equals(before)) {
                transaction.put(after, ChangeAction.MEASURED, new Actor.ByHook(report.hook()));
            }
        }
        return refused;
    }

    private Node applyEdits(Transaction transaction, Node node) {
        InputLimit.EDITS.check(report.edits().size());
        // Otherwise a host that an admin has taken offline could bring itself back.
        if (!report.edits().stream().map(AttributeEdit::name).allMatch(Node.RESOURCES_AVAILABLE.name()::equals)) {
            throw ErrorCode.UNAUTHORIZED.because("a mom may change only its node's resources_available");
        }
        return (Node) new AttributeEditor(transaction.state().catalog(), Role.OPERATOR).apply(node, report.edits());
    }
}
