package org.partita.core.link;

import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.home.Home;
import org.partita.core.home.PbsConf;

/** One way to reach one server, such that a secret sent along it goes to that server alone. */
public sealed interface Way {
    /** For a home's programs. A server without TLS is on this machine, and is reached through its socket. */
    static Way to(URI url, Home home) {
        return isSecure(url) ? new Network(url, home.caFile()) : new Socket(home.serverSocket());
    }

    /** One to each server of a cluster. */
    static List<Way> toAll(PbsConf conf) {
        return Stream.concat(Stream.of(conf.url()), conf.failover().stream())
                .distinct()
                .map(url -> to(url, conf.home()))
                .toList();
    }

    static boolean isSecure(URI url) {
        return "https".equals(url.getScheme());
    }

    /** New options, with which any Vert.x HTTP client connects this way. */
    RequestOptions options();

    /** For messages. */
    String text();

    /** The server's socket in a home. */
    record Socket(Path file) implements Way {
        @Override
        public RequestOptions options() {
            // The URI only fills in the Host header.
            return new RequestOptions().setAbsoluteURI("http://localhost").setServer(new LocalSocket(file).address());
        }

        @Override
        public String text() {
            return file.toString();
        }
    }

    /**
     * A server's port.
     *
     * @param ca the one authority that may vouch for an https address; if absent, those that the JDK trusts
     */
    record Network(URI url, @Nullable Path ca) implements Way {
        @Override
        public RequestOptions options() {
            RequestOptions options = new RequestOptions().setAbsoluteURI(url.toString());
            return ca == null
                    ? options
                    : options.setSslOptions(new ClientSSLOptions()
                            .setHostnameVerificationAlgorithm("HTTPS")
                            .setTrustOptions(new PemTrustOptions().addCertPath(ca.toString())));
        }

        @Override
        public String text() {
            return url.toString();
        }
    }
}
