package org.partita.core.api;

import org.partita.core.json.ApiSchema;

@ApiSchema(
        name = "FailedIndices",
        description = "The subjobs of an array that have failed or were deleted, as qsub -J takes them.")
public record FailedIndices(String indices) {}
