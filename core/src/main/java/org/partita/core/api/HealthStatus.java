package org.partita.core.api;

import org.partita.core.json.ApiSchema;

/**
 * The response of the health check route.
 *
 * @param writable whether the server can reach its database
 * @param standby whether it is a standby, which serves nothing until the active server fails
 * @param nodesUp how many moms are connected
 * @param schedulersMissing how many schedulers should be scheduling and are not connected
 */
@ApiSchema(
        name = "Health",
        description = "Whether the server can take changes, and how many nodes and schedulers are there.")
public record HealthStatus(
        String server, String version, boolean writable, boolean standby, int nodesUp, int schedulersMissing) {}
