package org.partita.core.api;

import java.util.List;

/**
 * How a wait has gone.
 *
 * @param done false if the time ran out first; ask again
 * @param failed the ids of the jobs that failed or were deleted, once it is done
 */
public record WaitResult(boolean done, List<String> failed) {}
