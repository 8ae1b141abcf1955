package org.partita.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.partita.core.job.JobAttributes;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Size;

/** A job as the server showed it at one moment. */
public final class JobStatus {
    private final JsonNode job;

    JobStatus(JsonNode job) {
        this.job = job;
    }

    /** The job's id, such as {@code 12.head}. */
    public String id() {
        return job.required("id").asText();
    }

    public String name() {
        return job.required(JobAttributes.NAME.name()).asText();
    }

    /** The letter that qstat shows. */
    public char state() {
        return job.required(JobAttributes.STATE.name()).asText().charAt(0);
    }

    /** Whether it is in state F, or as a subjob in X. */
    public boolean isFinished() {
        return state() == 'F' || state() == 'X';
    }

    /** Whether it finished with exit status 0, and was not deleted. */
    public boolean succeeded() {
        return isFinished() && exitStatus().equals(OptionalInt.of(0)) && !job.has("deleted_by");
    }

    /**
     * The exit status. It is empty until the job ends or its script fails, and stays empty if the job never started.
     */
    public OptionalInt exitStatus() {
        JsonNode status = job.get(JobAttributes.EXIT_STATUS.name());
        return status == null ? OptionalInt.empty() : OptionalInt.of(status.asInt());
    }

    /** An attribute as {@code qstat -f} names it, such as {@code Resource_List.mem}. A list or an object comes as JSON. */
    public Optional<String> attribute(String name) {
        JsonNode value = job;
        for (String part : name.split("\\.", 2)) {
            value = value.path(part);
        }
        return value.isMissingNode()
                ? Optional.empty()
                : Optional.of(value.isValueNode() ? value.asText() : value.toString());
    }

    /** An attribute that is a duration, such as {@code resources_used.cput}. */
    public Optional<Duration> duration(String name) {
        return attribute(name)
                .map(text -> Duration.ofSeconds(DurationValue.parse(text).seconds()));
    }

    /** An attribute that is a size, such as {@code resources_used.mem}. */
    public OptionalLong bytes(String name) {
        return attribute(name).stream()
                .mapToLong(text -> Size.parse(text).bytes())
                .findFirst();
    }

    /** The job as the JSON object that the REST API returned. */
    public String json() {
        return job.toString();
    }

    @Override
    public String toString() {
        return json();
    }
}
