package org.partita.server.job.status;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.server.http.AttributeJsonWriter;
import org.partita.server.http.JobViewer;

/** Writes jobs as JSON, in the order of their attribute table. */
public final class JobStatusWriter {
    private final JobComments comments;
    private final Function<Job, Optional<FromMom.UsageSample>> samples;
    private final LongSupplier clock;
    private final JobAttributeSources fields = new JobAttributeSources();

    public JobStatusWriter(
            JobComments comments, Function<Job, Optional<FromMom.UsageSample>> samples, LongSupplier clock) {
        this.comments = comments;
        this.samples = samples;
        this.clock = clock;
    }

    public void write(
            JsonGenerator json, ClusterState view, JobViewer jobViewer, List<Job> jobs, Map<Long, JobInput> inputs)
            throws IOException {
        List<Attribute<?>> asked = jobViewer.attributes();
        long now = clock.getAsLong();
        Map<Long, JobTreeTotals> totals = new HashMap<>();
        for (Job job : jobs) {
            JobStatusContext shown = new JobStatusContext(
                    job,
                    view,
                    comments,
                    samples,
                    Optional.ofNullable(inputs.get(JobIds.numberOf(job.id()))),
                    totals,
                    now);
            json.writeStartObject();
            json.writeStringField("id", JobIds.format(job, view.server().name()));
            AttributeJsonWriter out =
                    new AttributeJsonWriter(json, view.catalog(), jobViewer.roleFor(job), attribute -> true);
            for (Attribute<?> attribute : asked) {
                if (out.shouldWrite(attribute)) {
                    fields.write(out, attribute, shown);
                }
            }
            out.finish();
            String deletedBy = shown.outcome().map(JobOutcome::deletedBy).orElse(null);
            if (deletedBy != null) {
                json.writeStringField("deleted_by", deletedBy);
            }
            json.writeEndObject();
        }
    }
}
