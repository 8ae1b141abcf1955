package org.partita.server.postgres;

import io.vertx.core.net.ClientSSLOptions;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.SslMode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * How to reach a database, in the terms of both drivers.
 *
 * @param host a host, or the absolute path of the directory that holds a Unix socket
 * @param sslMode disable, prefer, require or verify-full
 */
record Endpoint(String host, int port, String database, String user, String password, SslMode sslMode) {
    static final int DEFAULT_PORT = 5432;

    private static final String APPLICATION = "partita";
    private static final int TIMEOUT_SECONDS = 5;

    PgConnectOptions connectOptions() {
        PgConnectOptions options = new PgConnectOptions()
                .setHost(host)
                .setPort(port)
                .setDatabase(database)
                .setUser(user)
                .setPassword(password)
                .setSslMode(sslMode)
                .addProperty("application_name", APPLICATION)
                .addProperty("search_path", Database.SCHEMA);
        if (sslMode != SslMode.DISABLE) {
            boolean verify = sslMode == SslMode.VERIFY_FULL;
            options.setSslOptions(new ClientSSLOptions()
                    .setTrustAll(!verify)
                    .setHostnameVerificationAlgorithm(verify ? "HTTPS" : ""));
        }
        return options;
    }

    PGSimpleDataSource dataSource() {
        PGSimpleDataSource source = new PGSimpleDataSource();
        if (isSocket()) {
            source.setSocketFactory("org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg");
            source.setSocketFactoryArg(socket().toString());
        } else {
            source.setServerNames(new String[] {host});
            source.setPortNumbers(new int[] {port});
        }
        if (sslMode == SslMode.VERIFY_FULL) {
            // The JVM's trust store, which the other driver uses too.
            source.setSslfactory("org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        source.setSslMode(sslMode.value);
        source.setDatabaseName(database);
        source.setUser(user);
        source.setPassword(password);
        source.setApplicationName(APPLICATION);
        source.setConnectTimeout(TIMEOUT_SECONDS);
        return source;
    }

    /** Tries to log in, and returns what went wrong. */
    Optional<SQLException> probe() {
        PGSimpleDataSource source = dataSource();
        source.setSocketTimeout(TIMEOUT_SECONDS);
        try {
            Connection connection = source.getConnection();
            connection.close();
            return Optional.empty();
        } catch (SQLException e) {
            return Optional.of(e);
        }
    }

    Path socket() {
        return Path.of(host, ".s.PGSQL." + port);
    }

    private boolean isSocket() {
        return host.startsWith("/");
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return "postgresql://" + user + "@"
                + (isSocket() ? "/" + database + "?host=" + host : host + ":" + port + "/" + database);
    }
}
