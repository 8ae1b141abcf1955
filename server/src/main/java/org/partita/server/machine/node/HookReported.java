package org.partita.server.machine.node;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.attribute.Edit;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Takes what a hook has found on a mom's host. Its vnodes go offline and come back with it. Replies with why its
 * changes to the mom's own node were not taken.
 */
public record HookReported(String mom, FromMom.HookReport report) implements Command<List<String>> {
    @Override
    public List<String> decide(Step step) {
        List<String> refused = new ArrayList<>();
        if (step.state()
                .find(Kind.HOOK, report.hook())
                .filter(hook -> ((Hook) hook).runsOnNodes())
                .isEmpty()) {
            return refused;
        }
        for (Node before : step.state().nodesOfMom(mom).toList()) {
            Node after = OfflineMarks.set(before, report.hook(), report.offline());
            try {
                after = before.name().equals(mom) ? edited(step, after) : after;
            } catch (Refusal refusal) {
                refused.add(String.valueOf(refusal.getMessage()));
            }
            if (!after.equals(before)) {
                step.put(after, Action.MEASURED, "hook " + report.hook());
            }
        }
        return refused;
    }

    private Node edited(Step step, Node node) {
        Limit.EDITS.check(report.edits().size());
        // Else a host that an admin has taken offline could bring itself back.
        if (!report.edits().stream().map(Edit::name).allMatch(Node.RESOURCES_AVAILABLE.name()::equals)) {
            throw ErrorCode.UNAUTHORIZED.because("a mom may change only its node's resources_available");
        }
        return (Node) new Editor(step.state().catalog(), Role.OPERATOR).apply(node, report.edits());
    }
}
