package org.partita.server.machine;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;

/** The part of a submission that is stored beside the job and kept out of memory. */
public record Payload(
        JobInput input, Script script, @Nullable String idempotencyKey) {}
