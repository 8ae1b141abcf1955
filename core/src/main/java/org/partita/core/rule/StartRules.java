package org.partita.core.rule;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.state.ClusterState;

/** The one list of the rules that can keep a job from starting, for the server and the planner alike. */
public final class StartRules {
    /** Where several rules block a job, the first gives the reason. */
    static final List<StartRule> ALL = List.of(
            new StartedQueueRule(),
            new ReadableConfigRule(),
            new ArrayLimitRule(),
            new RunLimitRule(),
            new ResourcePoolRule(),
            new ReservationRule(),
            new BudgetRule());

    private StartRules() {}

    /** Returns new gates for one pass, from the rules of one kind. */
    public static List<StartGate> gates(StartRule.Kind kind, ClusterState state, long now) {
        List<StartGate> gates = new ArrayList<>();
        for (StartRule rule : ALL) {
            if (rule.kind() == kind) {
                gates.add(rule.gate(state, now));
            }
        }
        return gates;
    }
}
