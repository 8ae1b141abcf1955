package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The body that waits for jobs to finish.
 *
 * @param ids absent for the children of the job that asks
 */
@ApiSchema(name = "WaitRequest", description = "The body that waits for jobs to finish.")
public record WaitRequest(@Nullable List<String> ids) {}
