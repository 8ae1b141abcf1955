package org.partita.server.security.tls;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.PbsConf;
import org.partita.core.link.PortGuard;
import org.partita.server.os.ListenAddresses;
import org.partita.server.os.SafeFiles;

/** Listens on the server's port: with TLS for an https address, and otherwise on loopback only. */
public final class TcpListener {

    private TcpListener() {}

    public static Future<HttpServer> listen(
            Vertx vertx,
            PbsConf conf,
            @Nullable ClusterCa ca,
            HttpServerOptions options,
            Function<HttpServerOptions, HttpServer> server) {
        String address = conf.url().getHost().replaceAll("[\\[\\]]", "");
        if (ca == null) {
            if (!address.matches("127(\\.\\d+){3}|::1")) {
                throw new FatalException(
                        "will not listen on " + address + " without TLS; set the cluster up with 'partita init'");
            }
            try {
                PortGuard.requireNoListener(address, conf.url().getPort());
            } catch (IOException e) {
                return Future.failedFuture(e);
            }
            return server.apply(options).listen(conf.url().getPort(), address);
        }
        if (!conf.failover().isEmpty()
                && SafeFiles.read(conf.home().caFile())
                        .filter(known -> !known.strip().equals(ca.certificate().strip()))
                        .isPresent()) {
            throw new FatalException("the database is not this cluster's, since its authority is not the one in "
                    + conf.home().caFile() + "; give --db the active server's database");
        }
        SafeFiles.writeAtomically(conf.home().caFile(), ca.certificate(), SafeFiles.PUBLIC_MODE);
        HttpServerOptions secure = new HttpServerOptions(options)
                .setSsl(true)
                .setUseAlpn(false)
                .setKeyCertOptions(ca.issue(address, Instant.now()));

        return server.apply(secure)
                .listen(conf.url().getPort(), ListenAddresses.bindAddressFor(address))
                .onSuccess(listening -> vertx.setPeriodic(
                        ClusterCa.SERVER_CERT_LIFETIME.dividedBy(4).toMillis(),
                        id -> listening.updateSSLOptions(new ServerSSLOptions(secure.getSslOptions())
                                .setKeyCertOptions(ca.issue(address, Instant.now())))));
    }
}
