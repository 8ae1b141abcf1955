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
import org.partita.core.attribute.Role;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributeValues;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.server.http.AttributeJsonWriter;
import org.partita.server.http.JobViewer;

/** Writes jobs as JSON, in the order of their attribute table. */
public final class JobStatusWriter {
    private final JobComments comments;
    private final Function<Job, Optional<FromMom.UsageSample>> samples;
    private final LongSupplier clock;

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
            Optional<JobInput> input = Optional.ofNullable(inputs.get(JobIds.numberOf(job.id())));
            Placement placement = job.lastRun().map(Run::placement).orElse(null);
            JobAttributeValues values = new JobAttributeValues(job.queue(), job.spec(), placement);
            JobStatusContext shown = new JobStatusContext(job, values, view, comments, samples, input, totals, now);
            // What only the owner may read is hidden from operators too, although their role is higher.
            boolean asOwner = jobViewer.caller().mayActAsOwnerOf(job, jobViewer.role());
            json.writeStartObject();
            json.writeStringField("id", JobIds.format(job, view.server().name()));
            AttributeJsonWriter out = new AttributeJsonWriter(
                    json, view.catalog(), jobViewer.roleFor(job), each -> asOwner || each.readBy() != Role.OWNER);
            for (Attribute<?> attribute : asked) {
                if (out.shouldWrite(attribute)) {
                    out.write(attribute, JobAttributeSources.valueOf(attribute, shown));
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
