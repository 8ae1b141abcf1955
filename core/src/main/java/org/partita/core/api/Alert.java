package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

/**
 * A current or recent problem in the cluster. There is at most one alert of each kind.
 *
 * @param since when it was raised, in seconds since 1970
 * @param summary one line, for a banner
 * @param remedy what the server has done, and what is left to do
 * @param count how many nodes, schedulers or partitions it is about
 * @param cases the first {@link #MAX_CASES} of those; only managers and operators get them
 */
@ApiSchema(
        name = "Alert",
        description =
                "Something that is wrong with the cluster, or was a short while ago. There is at most one of each kind.")
public record Alert(
        AlertKind kind, Severity severity, long since, String summary, String remedy, int count, List<Case> cases) {
    public static final int MAX_CASES = 50;

    @ApiSchema(name = "AlertSeverity", description = "How soon someone should look at an alert.")
    public enum Severity {
        CRITICAL,
        WARNING
    }

    @ApiSchema(
            name = "AlertCase",
            description = "One node, scheduler or partition that an alert is about, and what is wrong with it.")
    public record Case(String subject, String detail) {}

    @ApiSchema(name = "AlertInForce", description = "The alerts in force, the gravest first.")
    public record ActiveAlerts(List<Alert> alerts) {}

    public Alert withoutCases(String shownSummary) {
        return new Alert(kind, severity, since, shownSummary, remedy, count, List.of());
    }
}
