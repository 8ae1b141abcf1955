package org.partita.tests.chaos;

import java.util.List;
import java.util.stream.IntStream;

/** A job whose id qsub has printed. */
record Acknowledged(long number, String name, Order order) {
    /** The ids under which its script runs. */
    List<String> ids() {
        return order.subjobs() == 0
                ? List.of(Long.toString(number))
                : IntStream.rangeClosed(1, order.subjobs())
                        .mapToObj(index -> number + "[" + index + "]")
                        .toList();
    }
}
