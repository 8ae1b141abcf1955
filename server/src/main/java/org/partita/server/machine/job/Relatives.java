package org.partita.server.machine.job;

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

/** The jobs that a request names, as the edge found them, live or in history. */
public record Relatives(Map<Long, Job> known) {
    public static final Relatives NONE = new Relatives(Map.of());

    /** One that was live has finished since, so the edge has to look again. */
    public static final class Outdated extends RuntimeException {
        Outdated() {
            super(null, null, false, false);
        }
    }

    /** Call this before changing anything. */
    public void requireCurrent(ClusterState state) {
        if (known.values().stream()
                .anyMatch(job ->
                        job.outcome().isEmpty() && state.jobOrSubjob(job.id()).isEmpty())) {
            throw new Outdated();
        }
    }

    /** The jobs that these attributes name. */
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
