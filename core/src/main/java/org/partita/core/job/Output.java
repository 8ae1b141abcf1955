package org.partita.core.job;

/**
 * Where a job's standard output and error go.
 *
 * @param stdout an absolute path; one that ends in '/' is a directory
 * @param join n, oe (both to stdout's file) or eo
 * @param keep the -k letters: n, or some of o, e and d
 */
public record Output(String stdout, String stderr, String join, String keep) {}
