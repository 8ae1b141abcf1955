package org.partita.core.api;

/** The subjobs of an array that have failed or were deleted, as qsub -J takes them. */
public record FailedIndices(String indices) {}
