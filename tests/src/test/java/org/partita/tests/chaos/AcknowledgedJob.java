package org.partita.tests.chaos;

import java.util.List;
import java.util.stream.IntStream;

/** A job whose id qsub has printed. */
record AcknowledgedJob(long number, String name, RandomJobSpec spec) {
    /** Returns the ids under which the job's script runs: its own, or those of its subjobs. */
    List<String> executedIds() {
        return spec.subjobs() == 0
                ? List.of(Long.toString(number))
                : IntStream.rangeClosed(1, spec.subjobs())
                        .mapToObj(index -> number + "[" + index + "]")
                        .toList();
    }
}
