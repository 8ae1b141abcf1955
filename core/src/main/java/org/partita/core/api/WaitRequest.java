package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The request body that waits for jobs to finish.
 *
 * @param ids if absent, the request waits for the children of the calling job
 */
@ApiSchema(name = "WaitRequest", description = "The body that waits for jobs to finish.")
public record WaitRequest(@Nullable List<String> ids) {}
