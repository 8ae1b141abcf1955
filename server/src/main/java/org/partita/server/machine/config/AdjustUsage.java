package org.partita.server.machine.config;

import java.util.Map;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fairshare.Ledger;
import org.partita.core.fairshare.Standings;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Changes a scheduler's fairshare usage by hand. */
public record AdjustUsage(Caller caller, String scheduler, Adjustment adjustment) implements Command<Sched> {
    private static final double MOST_USAGE = 1e100;

    /** One kind of change. */
    public sealed interface Adjustment {
        /** The new usage of the entities that it changes. */
        Map<String, Double> usage(Ledger ledger, Standings standings);
    }

    /** Gives one entity this usage. */
    public record Assign(String entity, double amount) implements Adjustment {
        @Override
        public Map<String, Double> usage(Ledger ledger, Standings standings) {
            if (standings.require(entity).isGroup()) {
                throw ErrorCode.BAD_VALUE.because(entity + " is a group, whose usage is that of its members");
            }
            if (!(amount >= 0 && amount <= MOST_USAGE)) {
                throw ErrorCode.BAD_VALUE.because("usage is a number from 0 to 1e100");
            }
            return Map.of(entity, amount);
        }
    }

    /** Decays all usage once more. */
    public record Decay() implements Adjustment {
        @Override
        public Map<String, Double> usage(Ledger ledger, Standings standings) {
            Map<String, Double> usage = ledger.usage();
            usage.replaceAll((entity, amount) -> amount * ledger.tariff().factor());
            return usage;
        }
    }

    /** Forgets the usage of everyone whom the tree does not name. */
    public record Trim() implements Adjustment {
        @Override
        public Map<String, Double> usage(Ledger ledger, Standings standings) {
            Map<String, Double> usage = ledger.usage();
            usage.keySet().removeIf(entity -> standings.of(entity).isNamedByTree());
            usage.replaceAll((entity, amount) -> Ledger.LEAST);
            return usage;
        }
    }

    @Override
    public Sched decide(Step step) {
        Sched named = (Sched) Lookup.require(step.state(), Kind.SCHED, scheduler);
        Sched sched = step.state().sched(named.tree()).orElseThrow();
        if (!Authority.mayChangePolicy(step.state(), step.site(), caller, sched)) {
            throw ErrorCode.UNAUTHORIZED.because(
                    "usage is for the managers of the server, or of all of the scheduler's partitions");
        }
        Ledger ledger = Ledger.of(step.state(), sched, step.now());
        ledger.setTo(adjustment.usage(ledger, Standings.of(step.state(), sched, step.now())))
                .forEach(change -> step.change(change, Action.CHANGED, caller.text()));
        return sched;
    }
}
