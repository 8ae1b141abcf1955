package org.partita.server.rest.job;

import com.fasterxml.jackson.core.io.SerializedString;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.status.Audience;
import org.partita.server.status.JobStatus;
import org.partita.server.store.Payloads;
import org.partita.server.writer.Writer;

/** Turns jobs into JSON, fetching their environments if the reader wants and may see them. */
public final class JobRenderer {
    static final Content.Attributes JOB =
            new Content.Attributes("Job", "id", JobAttributes.TABLE, Map.of("deleted_by", "Who deleted it"));
    static final Parameter<List<String>> FIELDS =
            Parameter.of("fields", AttributeType.LIST, "Only these attributes, and id");

    private final Writer writer;
    private final Payloads payloads;
    private final JobStatus status;

    public JobRenderer(Writer writer, Payloads payloads, JobStatus status) {
        this.writer = writer;
        this.payloads = payloads;
        this.status = status;
    }

    Audience audience(Exchange exchange) {
        return Audience.of(exchange.caller(), writer.role(exchange.caller()), exchange.all(FIELDS));
    }

    /** The jobs' objects, separated by commas. */
    Future<Buffer> render(List<Job> jobs, Audience audience) {
        List<Long> withInput = audience.asksForInputs() && writer.isWritable()
                ? jobs.stream()
                        .filter(job -> audience.roleFor(job).covers(Role.OWNER))
                        .map(job -> JobIds.numberOf(job.id()))
                        .distinct()
                        .toList()
                : List.of();
        return payloads.inputs(withInput)
                // Status must outlast the database: clients take a failing qstat to mean that their jobs are gone.
                .otherwise(Map.of())
                .map(inputs -> Exchange.render(json -> {
                    json.setRootValueSeparator(new SerializedString(","));
                    status.write(json, writer.view(), audience, jobs, inputs);
                }));
    }
}
