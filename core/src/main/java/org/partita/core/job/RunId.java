package org.partita.core.job;

/** Names one run of a job. Attempts count from 1. */
public record RunId(long job, int attempt) {}
