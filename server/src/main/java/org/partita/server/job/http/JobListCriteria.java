package org.partita.server.job.http;

import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.partita.core.attribute.AttributeType;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;

/** The filters of a job listing that depend only on the job itself. To add one, add an entry to the list. */
final class JobListCriteria {
    static final RestParameter<List<String>> NAME =
            RestParameter.of("name", AttributeType.LIST, "Jobs with one of these names");
    static final RestParameter<Long> FINISHED_SINCE = time("finished_since", "Jobs that finished then or later");
    private static final RestParameter<Long> FINISHED_BEFORE = time("finished_before", "Jobs that finished earlier");
    private static final RestParameter<Boolean> SUCCEEDED = RestParameter.of(
            "succeeded",
            AttributeType.BOOLEAN,
            "Finished jobs that exited with 0 and were not deleted; if false, the other finished jobs");

    /** These parameters match only finished jobs, so they imply history. */
    static final List<RestParameter<?>> FINISHED_ONLY = List.of(FINISHED_SINCE, FINISHED_BEFORE, SUCCEEDED);

    private record Criterion<T>(RestParameter<T> parameter, BiPredicate<T, Job> keeps) {
        Optional<Predicate<Job>> of(RestExchange exchange) {
            return exchange.find(parameter).map(value -> job -> keeps.test(value, job));
        }
    }

    private static final List<Criterion<?>> ALL = List.of(
            new Criterion<>(NAME, (names, job) -> names.contains(job.spec().name())),
            new Criterion<>(
                    RestParameter.of("name_prefix", AttributeType.TEXT, "Jobs whose names begin so"),
                    (prefix, job) -> job.spec().name().startsWith(prefix)),
            new Criterion<>(
                    RestParameter.of("project", AttributeType.LIST, "The jobs of these projects"),
                    (projects, job) -> projects.contains(job.spec().project())),
            new Criterion<>(
                    RestParameter.of("account", AttributeType.LIST, "The jobs of these accounts"),
                    (accounts, job) -> accounts.stream()
                            .anyMatch(account -> account.equals(job.spec().account()))),
            new Criterion<>(
                    RestParameter.of("node", AttributeType.LIST, "Jobs that run, or ended, on one of these nodes"),
                    (nodes, job) -> job.lastRun().stream()
                            .flatMap(run -> run.placement().parts().stream())
                            .anyMatch(part -> nodes.contains(part.node()))),
            new Criterion<>(
                    time("submitted_since", "Jobs submitted then or later"), (time, job) -> job.submittedAt() >= time),
            new Criterion<>(
                    time("submitted_before", "Jobs submitted earlier"), (time, job) -> job.submittedAt() < time),
            new Criterion<>(FINISHED_SINCE, (time, job) -> ended(job, end -> end.finishedAt() >= time)),
            new Criterion<>(FINISHED_BEFORE, (time, job) -> ended(job, end -> end.finishedAt() < time)),
            new Criterion<>(SUCCEEDED, (wanted, job) -> ended(job, end -> end.isSuccess() == wanted)));

    private JobListCriteria() {}

    static List<RestParameter<?>> parameters() {
        return ALL.stream().<RestParameter<?>>map(Criterion::parameter).toList();
    }

    /** Returns a test that a job passes if it meets all of the request's criteria. */
    static Predicate<Job> of(RestExchange exchange) {
        return ALL.stream()
                .flatMap(criterion -> criterion.of(exchange).stream())
                .reduce(job -> true, Predicate::and);
    }

    private static boolean ended(Job job, Predicate<JobOutcome> how) {
        return job.outcome().filter(how).isPresent();
    }

    private static RestParameter<Long> time(String name, String help) {
        return RestParameter.of(
                name, AttributeType.TIME.requiring("seconds since 1970", at -> at >= 0 && at < 1L << 36), help);
    }
}
