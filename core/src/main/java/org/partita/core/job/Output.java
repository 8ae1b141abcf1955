package org.partita.core.job;

import org.partita.core.value.Pool;

/**
 * Where a job's standard output and error go.
 *
 * @param stdout a {@link Location}, on the submit host unless it names another; one that ends in '/' is a directory
 * @param join n, oe (both to stdout's file) or eo
 * @param keep the -k letters: n, or some of o, e and d
 */
public record Output(String stdout, String stderr, String join, String keep) {
    private static final Pool<String> LETTERS = new Pool<>();

    public Output {
        join = LETTERS.shared(join);
        keep = LETTERS.shared(keep);
    }
}
