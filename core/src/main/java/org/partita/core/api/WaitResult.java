package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

/**
 * The result of a wait.
 *
 * @param done false if the request timed out, in which case the client should retry
 * @param failed the ids of the jobs that failed or were deleted, once the wait is done
 */
@ApiSchema(name = "WaitResult", description = "Whether the awaited jobs have finished, and which of them failed.")
public record WaitResult(boolean done, List<String> failed) {}
