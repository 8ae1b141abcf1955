package org.partita.server.machine.config;

import java.util.List;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mention.Mention;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;

/** An access rule picks nodes by what they offer. */
final class AccessRules implements Rules<AccessRule> {
    @Override
    public Class<AccessRule> type() {
        return AccessRule.class;
    }

    @Override
    public AccessRule create(Step step, String name) {
        Rules.requireFreeName(step.state(), Kind.ACCESS, name);
        return new AccessRule(name, Settings.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_ACCESS_RULE.refusal();
    }

    @Override
    public List<String> check(Step step, AccessRule before, AccessRule after) {
        Mention.checkAll(after, step.state().catalog());
        boolean idle = !after.settings().has(AccessRule.NODES_WITH)
                && !NodeAcl.of(after.settings()).isOpen();
        return idle ? List.of("access rule " + after.name() + " covers no node until nodes_with is set") : List.of();
    }

    @Override
    public List<String> prepareDelete(Step step, AccessRule rule, String actor) {
        return List.of();
    }
}
