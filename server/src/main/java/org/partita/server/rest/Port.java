package org.partita.server.rest;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.home.PbsConf;
import org.partita.core.link.PortHold;
import org.partita.server.process.Disk;
import org.partita.server.process.Interfaces;
import org.partita.server.trust.ClusterCa;

/** The server's port: with TLS at an https address, and otherwise on loopback only. */
final class Port {

    private Port() {}

    static Future<HttpServer> listen(
            Vertx vertx,
            PbsConf conf,
            @Nullable ClusterCa ca,
            HttpServerOptions options,
            Function<HttpServerOptions, HttpServer> server) {
        String address = conf.url().getHost().replaceAll("[\\[\\]]", "");
        if (ca == null) {
            if (!address.matches("127(\\.\\d+){3}|::1")) {
                throw new Fatal(
                        "will not listen on " + address + " without TLS; set the cluster up with 'partita init'");
            }
            try {
                PortHold.requireNoListener(address, conf.url().getPort());
            } catch (IOException e) {
                return Future.failedFuture(e);
            }
            return server.apply(options).listen(conf.url().getPort(), address);
        }
        if (!conf.failover().isEmpty()
                && Disk.read(conf.home().caFile())
                        .filter(known -> !known.strip().equals(ca.certificate().strip()))
                        .isPresent()) {
            throw new Fatal("the database is not this cluster's, since its authority is not the one in "
                    + conf.home().caFile() + "; give --db the active server's database");
        }
        Disk.replace(conf.home().caFile(), ca.certificate(), Disk.PUBLIC);
        HttpServerOptions secure = new HttpServerOptions(options)
                .setSsl(true)
                .setUseAlpn(false)
                .setKeyCertOptions(ca.issue(address, Instant.now()));

        return server.apply(secure)
                .listen(conf.url().getPort(), Interfaces.boundFor(address))
                .onSuccess(listening -> vertx.setPeriodic(
                        ClusterCa.SERVER_LIFE.dividedBy(4).toMillis(),
                        id -> listening.updateSSLOptions(new ServerSSLOptions(secure.getSslOptions())
                                .setKeyCertOptions(ca.issue(address, Instant.now())))));
    }
}
