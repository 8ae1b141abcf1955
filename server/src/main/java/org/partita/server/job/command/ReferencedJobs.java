package org.partita.server.job.command;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;

/**
 * The other jobs that a request names as dependencies or as its parent, as the request handler found them, live or in
 * history.
 */
public record ReferencedJobs(Map<Long, Job> known) {
    public static final ReferencedJobs NONE = new ReferencedJobs(Map.of());

    /** A job that was live has finished since the lookup, so the request handler must retry the lookup. */
    public static final class StaleLookupException extends RuntimeException {
        StaleLookupException() {
            super(null, null, false, false);
        }
    }

    /** Call this before changing anything. */
    public void requireCurrent(ClusterState state) {
        if (known.values().stream()
                .anyMatch(job ->
                        job.outcome().isEmpty() && state.jobOrSubjob(job.id()).isEmpty())) {
            throw new StaleLookupException();
        }
    }

    /** Returns the ids of the jobs that these attributes name. */
    public static List<Long> namedIn(@Nullable Map<String, String> attributes) {
        return Objects.requireNonNullElse(attributes, Map.<String, String>of()).entrySet().stream()
                .filter(attribute -> !attribute.getValue().isEmpty())
                .flatMap(attribute -> namedBy(attribute.getKey(), attribute.getValue()))
                .toList();
    }

    private static Stream<Long> namedBy(String attribute, String value) {
        if (attribute.equalsIgnoreCase(JobAttributes.DEPEND.name())) {
            return JobAttributes.DEPEND.parse(value).named().stream().map(Dependency::job);
        }
        return attribute.equalsIgnoreCase(JobAttributes.PARENT.name())
                ? JobAttributes.PARENT.parse(value).stream()
                : Stream.empty();
    }

    Job require(ClusterState state, long id) {
        return state.jobOrSubjob(id).orElseGet(() -> {
            Job past = known.get(id);
            if (past == null) {
                throw ErrorCode.UNKNOWN_JOB.about(
                        JobIds.format(id, state.server().name()));
            }
            if (past.outcome().isEmpty()) {
                throw ErrorCode.JOB_FINISHED.about(
                        JobIds.format(past, state.server().name()));
            }
            return past;
        });
    }
}
