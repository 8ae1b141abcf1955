package org.partita.server.security.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.partita.core.error.FatalException;

/** TLS for the commands that set up a host, which have no event loop. */
public final class BlockingTlsClient {
    private static final int TIMEOUT_MILLIS = 10_000;

    private BlockingTlsClient() {}

    /** Records the certificates that a server presents, and trusts none of them. */
    private static final class ChainRecorder implements X509TrustManager {
        final List<X509Certificate> shown = new ArrayList<>();

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            shown.addAll(List.of(chain));
            throw new CertificateException("only looking");
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("not a server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }

    /**
     * Returns the certificate with this fingerprint in PEM, if the server presents it. This does not authenticate the
     * server yet.
     */
    public static Optional<String> fetchPinnedCertificate(URI url, CertificateFingerprint certificateFingerprint)
            throws IOException {
        ChainRecorder chainRecorder = new ChainRecorder();
        try (Socket plain = new Socket()) {
            plain.connect(new InetSocketAddress(url.getHost(), url.getPort()), TIMEOUT_MILLIS);
            plain.setSoTimeout(TIMEOUT_MILLIS);
            try (SSLSocket socket =
                    (SSLSocket) socketFactory(chainRecorder).createSocket(plain, url.getHost(), url.getPort(), true)) {
                socket.startHandshake();
            } catch (SSLException e) {
                if (chainRecorder.shown.isEmpty()) {
                    throw e;
                }
            }
            for (X509Certificate certificate : chainRecorder.shown) {
                if (CertificateFingerprint.of(certificate.getEncoded()).equals(certificateFingerprint)) {
                    String lines =
                            Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded());
                    return Optional.of("-----BEGIN CERTIFICATE-----\n" + lines + "\n-----END CERTIFICATE-----\n");
                }
            }
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** Returns a factory for sockets that trust only this CA. */
    public static SSLSocketFactory socketFactoryTrusting(String pem) {
        try {
            Certificate ca = CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
            KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
            trusted.load(null, null);
            trusted.setCertificateEntry("ca", ca);
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(trusted);
            return socketFactory(trust.getTrustManagers());
        } catch (GeneralSecurityException | IOException e) {
            throw new FatalException("ca.pem holds no certificate; copy it from the head node's home", e);
        }
    }

    private static SSLSocketFactory socketFactory(TrustManager... trust) throws GeneralSecurityException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust, null);
        return context.getSocketFactory();
    }
}
