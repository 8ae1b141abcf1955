package org.partita.sched.plan;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a scheduler chooses.
 *
 * @param order compares the next jobs of two classes; each comparator breaks the ties of those before it
 * @param gates the first that bars a class gives its reason
 * @param depth how many blocked jobs become top jobs, which no later job may delay
 */
public record Policy(List<Comparator<Turn>> order, List<Gate> gates, int depth) {
    public static final Policy STANDARD =
            new Policy(List.of(Turn.BY_QUEUE_PRIORITY, Turn.BY_SUBMISSION), List.of(Gate.QUEUE_STARTED), 1);

    public Policy withGate(Gate gate) {
        return new Policy(order, Stream.concat(gates.stream(), Stream.of(gate)).toList(), depth);
    }
}
