package org.partita.server.store.postgres;

import io.vertx.pgclient.ChannelBinding;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import io.vertx.pgclient.SslNegotiation;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * The connection settings for a database on one host, for both the Vert.x and the JDBC driver.
 *
 * @param host the name that is used to verify the certificate and to look up the password
 * @param address where to connect: a host, or the absolute path of the directory that holds a Unix socket
 */
record DatabaseEndpoint(String host, String address, int port, DatabaseParameters parameters) {
    static final int DEFAULT_PORT = 5432;

    private static final String DEFAULT_TIMEOUT_SECONDS = "5";

    PgConnectOptions connectOptions() {
        PgConnectOptions options = new PgConnectOptions()
                .setHost(address)
                .setPort(port)
                .setDatabase(parameters.database())
                .setUser(parameters.user())
                .setPassword(password())
                .setSslMode(sslMode())
                .setSslNegotiation(SslNegotiation.of(sslNegotiation()))
                .setChannelBinding(ChannelBinding.of(channelBinding()))
                .addProperty("application_name", applicationName());
        // PgBouncer refuses this setting in a startup message, so {@link DatabaseConnector} applies it later.
        options.getProperties().remove("extra_float_digits");
        parameters.find("options").ifPresent(text -> options.addProperty("options", text));
        tls().ifPresent(tls -> options.setSslOptions(tls.sslOptions()));
        return options;
    }

    PGSimpleDataSource dataSource() {
        // A data source would put all properties in its URL, which Flyway logs.
        Properties unlogged = new Properties();
        unlogged.setProperty("user", parameters.user());
        unlogged.setProperty("password", password());
        tls().ifPresent(tls -> JdbcSslFactory.install(tls, unlogged));
        PGSimpleDataSource source = new PGSimpleDataSource() {
            @Override
            public Connection getConnection(@Nullable String user, @Nullable String password) throws SQLException {
                return new Driver().connect(getUrl(), unlogged);
            }
        };
        if (isSocket()) {
            source.setSocketFactory("org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
            source.setSocketFactoryArg(socket().toString());
        } else {
            source.setServerNames(new String[] {bracketed(address)});
            source.setPortNumbers(new int[] {port});
        }
        source.setSslMode(sslMode().value);
        source.setSslNegotiation(sslNegotiation());
        source.setChannelBinding(channelBinding());
        // GSSAPI is disabled because the Vert.x driver does not support it.
        source.setGssEncMode("disable");
        source.setRequireAuth("!gss,!sspi");
        source.setDatabaseName(parameters.database());
        source.setApplicationName(applicationName());
        source.setConnectTimeout(timeoutSeconds());
        parameters.find("options").ifPresent(source::setOptions);
        return source;
    }

    /** Opens a connection on which the connect timeout also applies to every response. */
    Connection connectWithReadTimeout() throws SQLException {
        PGSimpleDataSource source = dataSource();
        source.setSocketTimeout(timeoutSeconds());
        return source.getConnection();
    }

    /** Tries to log in, and returns what went wrong. */
    Optional<SQLException> probe() {
        try {
            connectWithReadTimeout().close();
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e);
        }
    }

    Path socket() {
        return Path.of(address, ".s.PGSQL." + port);
    }

    boolean isSocket() {
        return address.startsWith("/");
    }

    String password() {
        return parameters.find("password").or(() -> PgpassFile.find(this)).orElse("");
    }

    /**
     * {@link DatabaseTrustManager} verifies the certificate, so a driver only has to require TLS. As in libpq, a Unix socket
     * never uses TLS.
     */
    private SslMode sslMode() {
        return isSocket()
                ? SslMode.DISABLE
                : parameters.requiresTls() ? SslMode.REQUIRE : SslMode.of(parameters.sslMode());
    }

    private Optional<DatabaseTls> tls() {
        return sslMode() == SslMode.DISABLE ? Optional.empty() : Optional.of(new DatabaseTls(host, parameters));
    }

    private String sslNegotiation() {
        return isSocket() ? "postgres" : parameters.get("sslnegotiation", "postgres");
    }

    private String channelBinding() {
        return parameters.get("channel_binding", "prefer");
    }

    private String applicationName() {
        return parameters.get("application_name", parameters.get("fallback_application_name", "partita"));
    }

    private int timeoutSeconds() {
        return Integer.parseInt(parameters.get("connect_timeout", DEFAULT_TIMEOUT_SECONDS));
    }

    private static String bracketed(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        String database = "/" + parameters.database();
        return "postgresql://" + parameters.user() + "@"
                + (isSocket() ? database + "?host=" + address : bracketed(host) + ":" + port + database);
    }
}
