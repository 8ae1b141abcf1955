package org.partita.server.store.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.vertx.core.net.ClientSSLOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.home.FileTrustCheck;

/**
 * Sets up TLS for both drivers from libpq's parameters. The files are read again for each connection, so they can be
 * replaced.
 */
record DatabaseTls(String host, DatabaseParameters parameters) {
    private static final char[] NO_PASSWORD = {};

    private interface ContentParser<T> {
        T read(byte[] content) throws GeneralSecurityException, IOException;
    }

    ClientSSLOptions sslOptions() {
        ClientSSLOptions options = new ClientSSLOptions()
                .setTrustOptions(TrustOptions.wrap(trustManager()))
                .setHostnameVerificationAlgorithm("")
                .setEnabledSecureTransportProtocols(Set.copyOf(protocols()));
        clientKeyManagers().map(KeyCertOptions::wrap).ifPresent(options::setKeyCertOptions);
        return options;
    }

    SSLSocketFactory socketFactory() throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(
                clientKeyManagers().map(KeyManagerFactory::getKeyManagers).orElse(new KeyManager[0]),
                new TrustManager[] {trustManager()},
                null);
        return context.getSocketFactory();
    }

    List<String> protocols() {
        String min = parameters.get("ssl_min_protocol_version", "tlsv1.2");
        String max = parameters.get("ssl_max_protocol_version", "tlsv1.3");
        List<String> protocols = Stream.of("TLSv1.2", "TLSv1.3")
                .filter(name -> name.compareToIgnoreCase(min) >= 0 && name.compareToIgnoreCase(max) <= 0)
                .toList();
        if (protocols.isEmpty()) {
            throw DatabaseUrl.refusal("has an ssl_min_protocol_version above its ssl_max_protocol_version");
        }
        return protocols;
    }

    private DatabaseTrustManager trustManager() {
        boolean full = parameters.sslMode().equals("verify-full");
        // Where TLS is optional the default root file is ignored, because libpq connects without TLS if that file is
        // for another database.
        Optional<Path> roots = parameters
                .file("sslrootcert", ".postgresql/root.crt")
                .filter(file -> parameters.requiresTls()
                        || parameters.find("sslrootcert").isPresent())
                .filter(file -> !file.toString().equals(DatabaseParameters.SYSTEM_ROOTS));
        if (roots.isEmpty() && parameters.sslMode().equals("verify-ca")) {
            throw DatabaseUrl.refusal("has sslmode=verify-ca, which needs sslrootcert or ~/.postgresql/root.crt");
        }
        X509TrustManager authorities = roots.map(file -> read("sslrootcert", file, DatabaseTls::authoritiesIn))
                .orElseGet(() -> full ? authorities(null) : null);
        Collection<? extends CRL> revocations = parameters
                .file("sslcrl", ".postgresql/root.crl")
                .<Collection<? extends CRL>>map(file -> read(
                        "sslcrl",
                        file,
                        content -> requireNonEmpty(CertificateFactory.getInstance("X.509")
                                .generateCRLs(new ByteArrayInputStream(content)))))
                .orElse(List.of());
        return new DatabaseTrustManager(authorities, revocations, full ? host : null);
    }

    private static X509TrustManager authoritiesIn(byte[] content) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate root : certificates(content)) {
            store.setCertificateEntry("root" + store.size(), root);
        }
        return authorities(store);
    }

    /** Without a key store, the JVM's CAs are used. Distributions keep those equal to the system's. */
    private static X509TrustManager authorities(@Nullable KeyStore store) {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException e) {
            throw new FatalException(
                    "cannot load the certificate authorities (" + DatabaseErrors.rootCauseMessage(e) + ")", e);
        }
    }

    private Optional<KeyManagerFactory> clientKeyManagers() {
        if (parameters.get("sslcertmode", "allow").equals("disable")) {
            return Optional.empty();
        }
        Optional<Path> certificate = parameters.file("sslcert", ".postgresql/postgresql.crt");
        Optional<Path> key = parameters.file("sslkey", ".postgresql/postgresql.key");
        if (certificate.isEmpty() || key.isEmpty()) {
            if (parameters.find("sslcert").or(() -> parameters.find("sslkey")).isPresent()) {
                throw DatabaseUrl.refusal("needs both sslcert and sslkey");
            }
            return Optional.empty();
        }
        Certificate[] chain =
                read("sslcert", certificate.get(), DatabaseTls::certificates).toArray(new Certificate[0]);
        return Optional.of(read("sslkey", key.get(), content -> {
            KeyStore store = emptyStore();
            store.setKeyEntry(
                    "client", PrivateKeyFile.parse(content, parameters.get("sslpassword", "")), NO_PASSWORD, chain);
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(store, NO_PASSWORD);
            return factory;
        }));
    }

    private static Collection<? extends Certificate> certificates(byte[] content)
            throws GeneralSecurityException, IOException {
        // The file may also hold a key, at which Java's certificate parser would stop.
        String text = new String(content, ISO_8859_1)
                .replaceAll("(?s)-----BEGIN [A-Z ]*(KEY|PARAMETERS)-----.*?-----END [A-Z ]*-----\\s*", "");
        return requireNonEmpty(CertificateFactory.getInstance("X.509")
                .generateCertificates(new ByteArrayInputStream(text.getBytes(ISO_8859_1))));
    }

    private static <T> Collection<T> requireNonEmpty(Collection<T> found) throws IOException {
        if (found.isEmpty()) {
            throw new IOException("it is empty");
        }
        return found;
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static <T> T read(String parameter, Path file, ContentParser<T> contentParser) {
        try {
            return contentParser.read(Files.readAllBytes(file));
        } catch (IOException | GeneralSecurityException e) {
            throw new FatalException("cannot use the " + parameter + " " + file + " ("
                    + (e instanceof IOException failure
                            ? FileTrustCheck.describe(failure)
                            : DatabaseErrors.rootCauseMessage(e))
                    + ")");
        }
    }
}
