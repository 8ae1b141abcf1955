package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

/**
 * What is amiss in a cluster's configuration, the gravest first.
 *
 * @param omitted how many more findings there are
 */
@ApiSchema(name = "CheckReport", description = "The faults found in a cluster's configuration, the gravest first.")
public record CheckReport(List<Finding> findings, int omitted, List<Alert> alerts) {
    @ApiSchema(name = "CheckReportLevel", description = "How much a finding matters.")
    public enum Level {
        /** Some jobs can never run, or never be submitted. */
        ERROR,
        /** It is probably not what was meant. */
        WARNING,
        ADVICE;

        public Finding about(String subject, String problem, String remedy) {
            return new Finding(this, subject, problem, remedy);
        }
    }

    /**
     * One thing that is amiss.
     *
     * @param subject as in "queue workq"
     */
    @ApiSchema(name = "CheckReportFinding", description = "One fault in the configuration, and its remedy.")
    public record Finding(Level level, String subject, String problem, String remedy) {}

    public boolean hasErrors() {
        return findings.stream().anyMatch(finding -> finding.level() == Level.ERROR)
                || alerts.stream().anyMatch(alert -> alert.severity() == Alert.Severity.CRITICAL);
    }
}
