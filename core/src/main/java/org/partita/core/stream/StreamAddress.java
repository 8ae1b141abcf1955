package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import org.partita.core.job.RunId;
import org.partita.core.json.ApiSchema;

@ApiSchema(
        name = "Address",
        description =
                "Where an open stream is. It still holds for a while after the job has ended, so that the last output can be read.")
public record StreamAddress(String node, RunId run, String key) {
    public StreamAddress {
        requireNonNull(node);
        requireNonNull(run);
        requireNonNull(key);
    }
}
