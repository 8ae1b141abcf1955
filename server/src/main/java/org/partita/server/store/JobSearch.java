package org.partita.server.store;

import io.vertx.sqlclient.Tuple;
import java.util.Locale;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;

/**
 * What someone types to find jobs.
 *
 * @param text in lower case
 * @param number that of the job whose id it is, or -1
 */
public record JobSearch(String text, long number) {
    public static JobSearch of(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        return new JobSearch(
                text,
                JobIds.number(text).stream().map(JobIds::numberOf).findFirst().orElse(-1));
    }

    public boolean finds(Job job) {
        return JobIds.numberOf(job.id()) == number
                || isIn(job.spec().name())
                || isIn(job.spec().owner().user())
                || isIn(job.queue());
    }

    /** A condition that all that it finds meet. Beyond ASCII, a database's idea of case depends on its locale. */
    String narrowing(Tuple parameters) {
        if (text.chars().anyMatch(letter -> letter > 127)) {
            return "";
        }
        return " AND (id = $" + parameters.addLong(number).size()
                + " OR strpos(lower(name || ' ' || owner || ' ' || queue COLLATE \"C\"), $"
                + parameters.addString(text).size() + ") > 0)";
    }

    private boolean isIn(String field) {
        return field.toLowerCase(Locale.ROOT).contains(text);
    }
}
