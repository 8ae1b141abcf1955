package org.partita.core.job;

import org.partita.core.value.WeakInterner;

/**
 * Where a job's standard output and error go.
 *
 * @param stdout a {@link FileLocation}, on the submit host unless it names another; a path that ends in '/' is a directory
 * @param join n, oe (both to stdout's file) or eo
 * @param keep the -k letters: n, or some of o, e and d
 */
public record OutputSpec(String stdout, String stderr, String join, String keep) {
    private static final WeakInterner<String> LETTERS = new WeakInterner<>();

    public static final OutputSpec DISCARDED = new OutputSpec("/dev/null", "/dev/null", "n", "n");

    public OutputSpec {
        join = LETTERS.intern(join);
        keep = LETTERS.intern(keep);
    }
}
