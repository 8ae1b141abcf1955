package org.partita.server.job.http;

import com.fasterxml.jackson.core.io.SerializedString;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.server.http.JobViewer;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.job.status.JobStatusWriter;
import org.partita.server.job.store.JobInputReader;
import org.partita.server.state.writer.ReadView;

/** Turns jobs into JSON, fetching as much of their environments as the reader wants and may see. */
public record JobJsonRenderer(ReadView readView, JobInputReader inputReader, JobStatusWriter status) {
    public static final ResponseContent.Attributes JOB = new ResponseContent.Attributes(
            "Job", "The attributes of one job.", "id", JobAttributes.TABLE, Map.of("deleted_by", "Who deleted it"));
    public static final RestParameter<List<String>> FIELDS =
            RestParameter.of("fields", AttributeType.LIST, "Only these attributes, and id");

    /** The JSON objects of some jobs, separated by commas, and a supplier of the remaining ones. */
    public record Slice(Buffer json, @Nullable Supplier<Future<Slice>> rest) {}

    public JobViewer audience(RestExchange exchange) {
        return JobViewer.of(exchange.caller(), readView.roleOf(exchange.caller()), exchange.all(FIELDS));
    }

    Future<Buffer> render(Job job, JobViewer viewer) {
        return render(List.of(job), viewer).map(Slice::json);
    }

    public Future<Slice> render(List<Job> jobs, JobViewer viewer) {
        Set<Long> wanted = new HashSet<>();
        Set<Long> others = new HashSet<>();
        if (viewer.wantsInputs() && readView.isWritable()) {
            jobs.forEach(
                    job -> (viewer.caller().mayActAsOwnerOf(job, viewer.role()) ? wanted : others).add(number(job)));
        }
        return Future.all(inputReader.smallInputs(wanted), inputReader.publicInputs(others))
                .map(both -> {
                    Map<Long, JobInput> found = new HashMap<>();
                    both.<Map<Long, JobInput>>list().forEach(found::putAll);
                    return found;
                })
                .compose(
                        small -> slice(
                                jobs,
                                viewer,
                                small,
                                job -> wanted.contains(number(job)) && !small.containsKey(number(job))),
                        // Status must keep working while the database is down, because clients take a failing qstat to
                        // mean that their jobs are gone.
                        failure -> slice(jobs, viewer, Map.of(), job -> false));
    }

    /** A job with a large input gets a slice of its own. */
    private Future<Slice> slice(List<Job> jobs, JobViewer viewer, Map<Long, JobInput> small, Predicate<Job> isLarge) {
        int plain = (int) jobs.stream().takeWhile(isLarge.negate()).count();
        boolean alone = plain == 0 && !jobs.isEmpty();
        int end = alone ? 1 : plain;
        return (alone ? inputReader.inputOf(number(jobs.get(0))).otherwise(Map.of()) : Future.succeededFuture(small))
                .map(inputs -> new Slice(
                        RestExchange.render(json -> {
                            json.setRootValueSeparator(new SerializedString(","));
                            status.write(json, readView.view(), viewer, jobs.subList(0, end), inputs);
                        }),
                        end == jobs.size()
                                ? null
                                : () -> slice(jobs.subList(end, jobs.size()), viewer, small, isLarge)));
    }

    private static long number(Job job) {
        return JobIds.numberOf(job.id());
    }
}
