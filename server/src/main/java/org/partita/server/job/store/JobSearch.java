package org.partita.server.job.store;

import io.vertx.sqlclient.Tuple;
import java.util.Locale;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;

/**
 * A free-text search for jobs by id, name, owner or queue.
 *
 * @param text the search text in lower case
 * @param number the job number if the text is a job id, or else -1
 */
public record JobSearch(String text, long number) {
    public static JobSearch of(String typed) {
        String text = typed.strip().toLowerCase(Locale.ROOT);
        return new JobSearch(
                text,
                JobIds.parse(text).stream().map(JobIds::numberOf).findFirst().orElse(-1));
    }

    public boolean matches(Job job) {
        return JobIds.numberOf(job.id()) == number
                || occursIn(job.spec().name())
                || occursIn(job.spec().owner().user())
                || occursIn(job.queue());
    }

    /**
     * Returns an SQL condition that every matching job meets. It is empty for non-ASCII text, whose case folding
     * depends on the database's locale.
     */
    String sqlPrefilter(Tuple parameters) {
        if (text.chars().anyMatch(letter -> letter > 127)) {
            return "";
        }
        return " AND (id = $" + parameters.addLong(number).size()
                + " OR strpos(lower(name || ' ' || owner || ' ' || queue COLLATE \"C\"), $"
                + parameters.addString(text).size() + ") > 0)";
    }

    private boolean occursIn(String field) {
        return field.toLowerCase(Locale.ROOT).contains(text);
    }
}
