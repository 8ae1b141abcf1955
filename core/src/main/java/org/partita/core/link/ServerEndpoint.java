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

/** The address of one server, with the settings that ensure that a secret sent there reaches only that server. */
public sealed interface ServerEndpoint {
    /**
     * Returns the endpoint that a home's programs use. A server without TLS is on this machine, and is reached through
     * its Unix socket.
     */
    static ServerEndpoint of(URI url, Home home) {
        return isSecure(url) ? new Tcp(url, home.caFile()) : new UnixSocket(home.serverSocket());
    }

    /** Returns an endpoint for each server of a cluster. */
    static List<ServerEndpoint> allOf(PbsConf conf) {
        return Stream.concat(Stream.of(conf.url()), conf.failover().stream())
                .distinct()
                .map(url -> of(url, conf.home()))
                .toList();
    }

    static boolean isSecure(URI url) {
        return "https".equals(url.getScheme());
    }

    /** Returns new options with which any Vert.x HTTP client connects to this endpoint. */
    RequestOptions requestOptions();

    /** Returns the address, for messages. */
    String text();

    /** The server's socket in a home. */
    record UnixSocket(Path file) implements ServerEndpoint {
        @Override
        public RequestOptions requestOptions() {
            // The URI only fills in the Host header.
            return new RequestOptions().setAbsoluteURI("http://localhost").setServer(new LocalSocket(file).address());
        }

        @Override
        public String text() {
            return file.toString();
        }
    }

    /**
     * A server's TCP port.
     *
     * @param ca the only certificate authority to trust for an https address; if absent, the JDK's trust store applies
     */
    record Tcp(URI url, @Nullable Path ca) implements ServerEndpoint {
        @Override
        public RequestOptions requestOptions() {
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
