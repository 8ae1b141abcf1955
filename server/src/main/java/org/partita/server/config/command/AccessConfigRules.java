package org.partita.server.config.command;

import java.util.List;
import org.partita.core.access.NodeAcl;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.mention.ResourceReference;
import org.partita.server.state.Transaction;

/** Validates node access rules, which select nodes by the resources that they offer. */
final class AccessConfigRules implements ConfigRules<AccessRule> {

    @Override
    public AccessRule create(Transaction transaction, String name) {
        ConfigRules.requireValidUnusedName(transaction.state(), ObjectKind.ACCESS, name);
        return new AccessRule(name, Settings.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, AccessRule before, AccessRule after) {
        ResourceReference.checkAll(after, transaction.state().catalog());
        boolean hasNoEffect = !after.settings().has(AccessRule.NODES_WITH)
                && !NodeAcl.of(after.settings()).isUnrestricted();
        return hasNoEffect
                ? List.of("access rule " + after.name() + " covers no node until nodes_with is set")
                : List.of();
    }
}
