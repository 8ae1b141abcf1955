package org.partita.server.accounting.command;

import java.util.Map;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.FairshareTree;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.config.command.ConfigPermissions;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Changes a scheduler's fairshare usage by hand. */
public record AdjustFairshareUsage(AuthenticatedCaller caller, String scheduler, Adjustment adjustment)
        implements StateCommand<Sched> {
    private static final double MAX_USAGE = 1e100;

    /** One kind of change to the usage. */
    public sealed interface Adjustment {
        /** Returns the new usage of each entity that this adjustment changes. */
        Map<String, Double> newUsage(FairshareUsage fairshareUsage, FairshareTree fairshareTree);
    }

    /** Sets one entity's usage. */
    public record Assign(String entity, double amount) implements Adjustment {
        @Override
        public Map<String, Double> newUsage(FairshareUsage fairshareUsage, FairshareTree fairshareTree) {
            if (fairshareTree.require(entity).isGroup()) {
                throw ErrorCode.BAD_VALUE.because(entity + " is a group, whose usage is that of its members");
            }
            if (!(amount >= 0 && amount <= MAX_USAGE)) {
                throw ErrorCode.BAD_VALUE.because("usage is a number from 0 to 1e100");
            }
            return Map.of(entity, amount);
        }
    }

    /** Applies one extra decay to all usage. */
    public record Decay() implements Adjustment {
        @Override
        public Map<String, Double> newUsage(FairshareUsage fairshareUsage, FairshareTree fairshareTree) {
            Map<String, Double> usage = fairshareUsage.usage();
            usage.replaceAll(
                    (entity, amount) -> amount * fairshareUsage.usageFormula().decayFactor());
            return usage;
        }
    }

    /** Resets the usage of every entity that the fairshare tree does not name. */
    public record Trim() implements Adjustment {
        @Override
        public Map<String, Double> newUsage(FairshareUsage fairshareUsage, FairshareTree fairshareTree) {
            Map<String, Double> usage = fairshareUsage.usage();
            usage.keySet().removeIf(entity -> fairshareTree.of(entity).isInResourceGroup());
            usage.replaceAll((entity, amount) -> FairshareUsage.MIN_USAGE);
            return usage;
        }
    }

    @Override
    public Sched decide(Transaction transaction) {
        Sched named = (Sched) ConfigLookup.require(transaction.state(), ObjectKind.SCHED, scheduler);
        Sched sched = transaction.state().sched(named.fairshareTreeName()).orElseThrow();
        if (!ConfigPermissions.canChangePolicy(transaction.state(), transaction.serverIdentity(), caller, sched)) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "usage is for the managers of the server, or of all of the scheduler's partitions");
        }
        FairshareUsage fairshareUsage = FairshareUsage.of(transaction.state(), sched, transaction.now());
        fairshareUsage
                .setUsage(adjustment.newUsage(
                        fairshareUsage, FairshareTree.of(transaction.state(), sched, transaction.now())))
                .forEach(change -> transaction.change(change, ChangeAction.CHANGED, caller.actor()));
        return sched;
    }
}
