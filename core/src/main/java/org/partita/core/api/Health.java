package org.partita.core.api;

/**
 * The answer of the health route.
 *
 * @param writable whether the server can reach its database
 * @param nodesUp how many moms are connected
 * @param schedulersMissing how many schedulers should be scheduling and are not connected
 */
public record Health(String server, String version, boolean writable, int nodesUp, int schedulersMissing) {}
