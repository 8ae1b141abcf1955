package org.partita.core.api;

import java.util.List;

/**
 * Something that is wrong with the cluster, or was a short while ago. There is at most one of each kind.
 *
 * @param since when it was raised, in seconds since 1970
 * @param summary one line, for a banner
 * @param remedy what the server has done, and what is left to do
 * @param count how many nodes, schedulers or partitions it is about
 * @param cases the first {@link #MOST_CASES} of those; only managers and operators get them
 */
public record Alert(
        AlertKind kind, Severity severity, long since, String summary, String remedy, int count, List<Case> cases) {
    public static final int MOST_CASES = 50;

    /** How soon someone should look. */
    public enum Severity {
        CRITICAL,
        WARNING
    }

    /** One node, scheduler or partition, and what is wrong with it. */
    public record Case(String subject, String detail) {}

    /** The alerts in force, the gravest first. */
    public record InForce(List<Alert> alerts) {}

    public Alert withoutCases(String shownSummary) {
        return new Alert(kind, severity, since, shownSummary, remedy, count, List.of());
    }
}
