package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

/**
 * The problems found in a cluster's configuration, most severe first.
 *
 * @param omitted how many more findings there are
 */
@ApiSchema(name = "CheckReport", description = "The faults found in a cluster's configuration, the gravest first.")
public record ConfigCheckReport(List<Finding> findings, int omitted, List<Alert> alerts) {
    @ApiSchema(name = "CheckReportLevel", description = "How much a finding matters.")
    public enum Level {
        /** Some jobs can never run, or never be submitted. */
        ERROR,
        /** The configuration is probably not what the admin intended. */
        WARNING,
        ADVICE;

        public Finding finding(String subject, String problem, String remedy) {
            return new Finding(this, subject, problem, remedy);
        }
    }

    /**
     * One problem in the configuration.
     *
     * @param subject the object that has it, as in "queue workq"
     */
    @ApiSchema(name = "CheckReportFinding", description = "One fault in the configuration, and its remedy.")
    public record Finding(Level level, String subject, String problem, String remedy) {}

    public boolean hasErrors() {
        return findings.stream().anyMatch(finding -> finding.level() == Level.ERROR)
                || alerts.stream().anyMatch(alert -> alert.severity() == Alert.Severity.CRITICAL);
    }
}
