package org.partita.server.admin;

import org.partita.server.alert.AlertMonitor;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.http.openapi.OpenApiRoute;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.node.MomRegistrar;
import org.partita.server.state.writer.Writer;

/** The server's health, its metrics, its OpenAPI document and its shutdown. */
public record AdminFeature(JobSubmitter submitter, AlertMonitor alerts, MomRegistrar moms) implements Feature {
    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        ClusterGauges.register(daemon.metrics(), writer, kernel.scheds(), alerts);
        Runnable exit = () -> Runtime.getRuntime().halt(0);
        new ShutdownRoute(daemon.vertx(), writer, kernel.scheds(), moms, submitter, exit).addTo(daemon.routes());
        new OpenApiRoute().addTo(daemon.routes());
        new HealthRoutes(
                        writer,
                        daemon.lease(),
                        daemon.conf().server(),
                        kernel.moms(),
                        kernel.scheds(),
                        daemon.metrics())
                .addTo(daemon.routes());
    }
}
