package org.partita.server.machine.node;

import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Editor;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookMarks;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.wire.FromMom;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Takes what a hook has found on a node. Replies with why a part of it was not taken. */
public record HookReported(String node, FromMom.HookReport report) implements Command<List<String>> {
    @Override
    public List<String> decide(Step step) {
        Node before = step.state().node(node).orElse(null);
        boolean stillRuns = step.state()
                .find(Kind.HOOK, report.hook())
                .filter(hook -> ((Hook) hook).runsOnNodes())
                .isPresent();
        if (before == null || !stillRuns) {
            return List.of();
        }
        Node after = HookMarks.set(before, report.hook(), report.offline());
        List<String> refused = List.of();
        try {
            Limit.EDITS.check(report.edits().size());
            after = (Node) new Editor(step.state().catalog(), Role.OPERATOR).apply(after, report.edits());
        } catch (Refusal refusal) {
            refused = List.of(String.valueOf(refusal.getMessage()));
        }
        put(step, before, after);
        // What ails a host ails its vnodes.
        for (Node vnode : step.state().nodesOfMom(node).skip(1).toList()) {
            put(step, vnode, HookMarks.set(vnode, report.hook(), report.offline()));
        }
        return refused;
    }

    private void put(Step step, Node before, Node after) {
        if (!after.equals(before)) {
            step.put(after, Action.CHANGED, "hook " + report.hook());
        }
    }
}
