package org.partita.server.state;

import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobInput;
import org.partita.core.job.Script;

/**
 * A job's script, environment and idempotency key. They are stored in the database beside the job and are not kept in
 * memory.
 */
public record JobPayload(
        JobInput input, Script script, @Nullable String idempotencyKey) {
    /** Returns the approximate size in bytes. */
    public long size() {
        return script.size()
                + Stream.of(input.variables().keySet(), input.variables().values(), input.command())
                        .flatMap(Collection::stream)
                        .mapToLong(String::length)
                        .sum()
                + String.valueOf(input.submitArguments()).length();
    }
}
