package org.partita.server.rest.job;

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
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.status.Audience;
import org.partita.server.status.JobStatus;
import org.partita.server.store.Payloads;
import org.partita.server.writer.Writer;

/** Turns jobs into JSON, fetching as much of their environments as the reader wants and may see. */
public final class JobRenderer {
    static final Content.Attributes JOB = new Content.Attributes(
            "Job", "The attributes of one job.", "id", JobAttributes.TABLE, Map.of("deleted_by", "Who deleted it"));
    static final Parameter<List<String>> FIELDS =
            Parameter.of("fields", AttributeType.LIST, "Only these attributes, and id");

    private final Writer writer;
    private final Payloads payloads;
    private final JobStatus status;

    /** Jobs' objects, separated by commas, and how to get those that follow. */
    record Slice(Buffer json, @Nullable Supplier<Future<Slice>> rest) {}

    public JobRenderer(Writer writer, Payloads payloads, JobStatus status) {
        this.writer = writer;
        this.payloads = payloads;
        this.status = status;
    }

    Audience audience(Exchange exchange) {
        return Audience.of(exchange.caller(), writer.role(exchange.caller()), exchange.all(FIELDS));
    }

    Future<Buffer> render(Job job, Audience audience) {
        return render(List.of(job), audience).map(Slice::json);
    }

    Future<Slice> render(List<Job> jobs, Audience audience) {
        Set<Long> wanted = new HashSet<>();
        Set<Long> others = new HashSet<>();
        if (audience.asksForInputs() && writer.isWritable()) {
            jobs.forEach(job ->
                    (audience.caller().mayActAsOwnerOf(job, audience.role()) ? wanted : others).add(number(job)));
        }
        return Future.all(payloads.smallInputs(wanted), payloads.publicInputs(others))
                .map(both -> {
                    Map<Long, JobInput> found = new HashMap<>();
                    both.<Map<Long, JobInput>>list().forEach(found::putAll);
                    return found;
                })
                .compose(
                        small -> slice(
                                jobs,
                                audience,
                                small,
                                job -> wanted.contains(number(job)) && !small.containsKey(number(job))),
                        // Status must outlast the database: clients take a failing qstat to mean that their jobs are
                        // gone.
                        failure -> slice(jobs, audience, Map.of(), job -> false));
    }

    /** A job with a large input is a slice by itself. */
    private Future<Slice> slice(List<Job> jobs, Audience audience, Map<Long, JobInput> small, Predicate<Job> isLarge) {
        int plain = (int) jobs.stream().takeWhile(isLarge.negate()).count();
        boolean alone = plain == 0 && !jobs.isEmpty();
        int end = alone ? 1 : plain;
        return (alone ? payloads.inputOf(number(jobs.get(0))).otherwise(Map.of()) : Future.succeededFuture(small))
                .map(inputs -> new Slice(
                        Exchange.render(json -> {
                            json.setRootValueSeparator(new SerializedString(","));
                            status.write(json, writer.view(), audience, jobs.subList(0, end), inputs);
                        }),
                        end == jobs.size()
                                ? null
                                : () -> slice(jobs.subList(end, jobs.size()), audience, small, isLarge)));
    }

    private static long number(Job job) {
        return JobIds.numberOf(job.id());
    }
}
