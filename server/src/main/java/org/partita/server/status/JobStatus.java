package org.partita.server.status;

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
import org.partita.core.job.Outcome;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;

/** Writes jobs as JSON, in the order of their attribute table. */
public final class JobStatus {
    private final JobComments comments;
    private final Function<Job, Optional<FromMom.Sample>> samples;
    private final LongSupplier clock;
    private final JobFields fields = new JobFields();

    public JobStatus(JobComments comments, Function<Job, Optional<FromMom.Sample>> samples, LongSupplier clock) {
        this.comments = comments;
        this.samples = samples;
        this.clock = clock;
    }

    public void write(
            JsonGenerator json, ClusterState view, Audience audience, List<Job> jobs, Map<Long, JobInput> inputs)
            throws IOException {
        List<Attribute<?>> asked = audience.attributes();
        long now = clock.getAsLong();
        Map<Long, TreeTotals> totals = new HashMap<>();
        for (Job job : jobs) {
            ShownJob shown = new ShownJob(
                    job,
                    view,
                    comments,
                    samples,
                    Optional.ofNullable(inputs.get(JobIds.numberOf(job.id()))),
                    totals,
                    now);
            json.writeStartObject();
            json.writeStringField("id", JobIds.format(job, view.server().name()));
            AttributeWriter out = new AttributeWriter(json, view.catalog(), audience.roleFor(job), attribute -> true);
            for (Attribute<?> attribute : asked) {
                if (out.wants(attribute)) {
                    fields.write(out, attribute, shown);
                }
            }
            out.finish();
            String deletedBy = shown.outcome().map(Outcome::deletedBy).orElse(null);
            if (deletedBy != null) {
                json.writeStringField("deleted_by", deletedBy);
            }
            json.writeEndObject();
        }
    }
}
