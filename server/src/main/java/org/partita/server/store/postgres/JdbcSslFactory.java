package org.partita.server.store.postgres;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.Properties;
import java.util.stream.Collectors;
import javax.net.ssl.SSLSocket;
import org.postgresql.ssl.WrappedFactory;

/** Passes {@link DatabaseTls} to the JDBC driver, which can be configured only with a class name and strings. */
public final class JdbcSslFactory extends WrappedFactory {
    private static final String PREFIX = "partita.";
    private static final String HOST = PREFIX + "host";

    private final String[] protocols;

    public JdbcSslFactory(Properties properties) throws GeneralSecurityException {
        DatabaseTls tls = new DatabaseTls(
                properties.getProperty(HOST),
                new DatabaseParameters(properties.stringPropertyNames().stream()
                        .filter(name -> name.startsWith(PREFIX))
                        .collect(Collectors.toMap(name -> name.substring(PREFIX.length()), properties::getProperty))));
        factory = tls.socketFactory();
        protocols = tls.protocols().toArray(String[]::new);
    }

    static void install(DatabaseTls tls, Properties properties) {
        properties.setProperty("sslfactory", JdbcSslFactory.class.getName());
        properties.setProperty(HOST, tls.host());
        tls.parameters().values().forEach((name, value) -> properties.setProperty(PREFIX + name, value));
    }

    @Override
    public Socket createSocket(Socket plain, String host, int port, boolean autoClose) throws IOException {
        SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
        socket.setEnabledProtocols(protocols);
        return socket;
    }
}
