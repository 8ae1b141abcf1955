package org.partita.server.feature;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.vertx.core.Vertx;
import org.partita.core.home.PbsConf;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.state.lease.LeaderLease;
import org.partita.server.store.QueryPool;

/** What only a real server process has. */
public record DaemonResources(
        Vertx vertx,
        PbsConf conf,
        QueryPool queryPool,
        LeaderLease lease,
        RestRouteRegistry routes,
        PrometheusMeterRegistry metrics) {}
