package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The body that waits for jobs to finish.
 *
 * @param ids absent for the children of the job that asks
 */
public record WaitRequest(@Nullable List<String> ids) {}
