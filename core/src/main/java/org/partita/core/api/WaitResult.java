package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

/**
 * How a wait has gone.
 *
 * @param done false if the time ran out first; ask again
 * @param failed the ids of the jobs that failed or were deleted, once it is done
 */
@ApiSchema(name = "WaitResult", description = "Whether the awaited jobs have finished, and which of them failed.")
public record WaitResult(boolean done, List<String> failed) {}
