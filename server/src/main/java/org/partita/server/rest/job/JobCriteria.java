package org.partita.server.rest.job;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.partita.core.attribute.AttributeType;
import org.partita.core.job.Job;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;

/** The filters of a listing that need only the job. A new one is a line of the list. */
final class JobCriteria {
    static final Parameter<List<String>> NAME =
            Parameter.of("name", AttributeType.LIST, "Jobs with one of these names");
    static final Parameter<Long> FINISHED_SINCE = time("finished_since", "Jobs that finished then or later");
    private static final Parameter<Long> FINISHED_BEFORE = time("finished_before", "Jobs that finished earlier");
    private static final Parameter<Boolean> SUCCEEDED = Parameter.of(
            "succeeded",
            AttributeType.BOOLEAN,
            "Finished jobs that exited with 0 and were not deleted; if false, the other finished jobs");

    /** These keep only finished jobs, and so imply history. */
    static final List<Parameter<?>> OF_FINISHED = List.of(FINISHED_SINCE, FINISHED_BEFORE, SUCCEEDED);

    private record Criterion<T>(Parameter<T> parameter, BiPredicate<T, Job> keeps) {
        Optional<Predicate<Job>> of(Exchange exchange) {
            return exchange.find(parameter).map(value -> job -> keeps.test(value, job));
        }
    }

    private static final List<Criterion<?>> ALL = List.of(
            new Criterion<>(NAME, (names, job) -> names.contains(job.spec().name())),
            new Criterion<>(
                    Parameter.of("name_prefix", AttributeType.TEXT, "Jobs whose names begin so"),
                    (prefix, job) -> job.spec().name().startsWith(prefix)),
            new Criterion<>(
                    Parameter.of("project", AttributeType.LIST, "The jobs of these projects"),
                    (projects, job) -> projects.contains(job.spec().project())),
            new Criterion<>(
                    Parameter.of("account", AttributeType.LIST, "The jobs of these accounts"),
                    (accounts, job) -> accounts.stream()
                            .anyMatch(account -> account.equals(job.spec().account()))),
            new Criterion<>(
                    Parameter.of("node", AttributeType.LIST, "Jobs that run, or ended, on one of these nodes"),
                    (nodes, job) -> job.lastRun().stream()
                            .flatMap(run -> run.placement().parts().stream())
                            .anyMatch(part -> nodes.contains(part.node()))),
            new Criterion<>(
                    time("submitted_since", "Jobs submitted then or later"), (time, job) -> job.submittedAt() >= time),
            new Criterion<>(
                    time("submitted_before", "Jobs submitted earlier"), (time, job) -> job.submittedAt() < time),
            new Criterion<>(
                    FINISHED_SINCE,
                    (time, job) -> job.outcome()
                            .filter(end -> end.finishedAt() >= time)
                            .isPresent()),
            new Criterion<>(
                    FINISHED_BEFORE,
                    (time, job) ->
                            job.outcome().filter(end -> end.finishedAt() < time).isPresent()),
            new Criterion<>(
                    SUCCEEDED,
                    (wanted, job) -> job.outcome()
                            .filter(end -> end.isSuccess() == wanted)
                            .isPresent()));

    private JobCriteria() {}

    static List<Parameter<?>> parameters() {
        return ALL.stream().<Parameter<?>>map(Criterion::parameter).toList();
    }

    /** All that the request gives must hold. */
    static Predicate<Job> of(Exchange exchange) {
        return ALL.stream()
                .flatMap(criterion -> criterion.of(exchange).stream())
                .reduce(job -> true, Predicate::and);
    }

    private static Parameter<Long> time(String name, String help) {
        return Parameter.of(
                name,
                AttributeType.TIME.requiring("seconds since 1970", seconds -> seconds >= 0 && seconds < 1L << 36),
                help);
    }
}
