package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Objects;
import java.util.StringJoiner;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;

/**
 * An equivalence class of jobs. Jobs of one class look the same to a scheduler, so one reason explains why they all
 * wait. A suspended job has a class of its own, and so does an array.
 */
@PinnedFormat("database/job-class")
public record JobClass(@JsonValue String key) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobClass {}

    public static JobClass of(Job job) {
        if (job.activeRun().isPresent()) {
            return new JobClass(Long.toString(job.id()));
        }
        JobSpec spec = job.spec();
        ResourceRequest request = job.request();
        // No value can contain a line break, so different requests never share a key.
        StringJoiner key =
                new StringJoiner("\n").add(job.queue()).add(request.select().text());
        key.add(spec.owner().text())
                .add(String.join(",", spec.owner().groups()))
                .add(spec.project())
                .add(Objects.requireNonNullElse(spec.account(), ""))
                .add(Integer.toString(spec.priority()))
                .add(spec.rerunnable() + " " + job.evictions() + " "
                        + spec.options().has(JobAttributes.ADOPT));
        if (job.isInTree() || job.members().parental()) {
            key.add(job.rootId() + " " + job.depth() + " " + job.members().parental());
        }
        if (job.isArray() || job.isSubjob()) {
            key.add(JobIds.numberOf(job.id()) + "[] " + job.rank());
        }
        job.failedStarts().avoidedMoms().forEach(mom -> key.add("not " + mom));
        request.resources().values().forEach((name, value) -> key.add(name + "=" + value.text()));
        return new JobClass(key.toString());
    }
}
