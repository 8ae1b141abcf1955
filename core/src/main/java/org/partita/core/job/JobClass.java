package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.StringJoiner;
import org.partita.core.request.Request;

/** Queued jobs of one class look the same to a scheduler, so one reason explains why they all wait. */
public record JobClass(@JsonValue String key) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobClass {}

    public static JobClass of(Job job) {
        Request request = job.request();
        // No value can hold a line break, so different requests never share a key.
        StringJoiner key =
                new StringJoiner("\n").add(job.queue()).add(request.select().text());
        request.resources().values().forEach((name, value) -> key.add(name + "=" + value.text()));
        return new JobClass(key.toString());
    }
}
