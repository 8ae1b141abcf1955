package org.partita.core.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;

/** One immutable record put or removed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Change {
    /** Adds or replaces a job. A finished one leaves the live state. */
    record PutJob(Job job) implements Change {}

    /** Takes a job out of a scheduler's view, or out of history. */
    record RemoveJob(long id) implements Change {}

    /** Adds or replaces a configured object. */
    record Put(Configured object) implements Change {}

    /** Removes a configured object. */
    record Remove(Kind kind, String name) implements Change {}
}
