package org.partita.sched.plan;

import org.partita.sched.order.Candidate;

/** One way to start a job. {@link SchedulingPass} lists them in the order in which they are tried. */
interface StartStrategy {
    enum Outcome {
        /** The job is the plan's last start. */
        STARTED,
        /** The job is the plan's last booking, and starts as soon as its nodes are ready. */
        STARTS_SHORTLY,
        NOT_STARTED;

        static Outcome startedIf(boolean started) {
            return started ? STARTED : NOT_STARTED;
        }
    }

    /** Tries to add a job that no gate blocks to the pass's plan. */
    Outcome tryToStart(Candidate candidate);

    /** Returns a strategy that tries these in order, until one succeeds. */
    static StartStrategy firstOf(StartStrategy... strategies) {
        return candidate -> {
            Outcome outcome = Outcome.NOT_STARTED;
            for (int i = 0; outcome == Outcome.NOT_STARTED && i < strategies.length; i++) {
                outcome = strategies[i].tryToStart(candidate);
            }
            return outcome;
        };
    }
}
