package org.partita.server.state;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;

/**
 * A job's script, environment and idempotency key. They are stored in the database beside the job and are not kept in
 * memory.
 */
public record JobPayload(
        JobInput input, Script script, @Nullable String idempotencyKey) {}
