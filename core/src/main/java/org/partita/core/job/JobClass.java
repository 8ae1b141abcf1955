package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import org.partita.core.request.Request;

/** Queued jobs of one class look the same to a scheduler, so one reason explains why they all wait. */
public record JobClass(@JsonValue String key) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobClass {}

    public static JobClass of(Job job) {
        Request request = job.request();
        return new JobClass(String.join(
                "\n", job.queue(), request.select().text(), request.resources().text()));
    }
}
