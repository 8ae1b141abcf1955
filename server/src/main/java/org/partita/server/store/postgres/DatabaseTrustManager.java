package org.partita.server.store.postgres;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.Socket;
import java.security.cert.CRL;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.naming.InvalidNameException;
import javax.naming.ldap.LdapName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.postgresql.ssl.PGjdbcHostnameVerifier;

/**
 * Verifies a database's certificate as libpq does. With their own checks, the two drivers would accept different
 * certificates.
 */
final class DatabaseTrustManager extends X509ExtendedTrustManager {
    private static final Integer DNS_NAME = 2;
    private static final Integer IP_ADDRESS = 7;

    private final @Nullable X509TrustManager authorities;
    private final Collection<? extends CRL> revocations;
    private final @Nullable String host;

    /** If the authorities are null, any issuer is accepted. If the host is null, any name is accepted. */
    DatabaseTrustManager(
            @Nullable X509TrustManager authorities, Collection<? extends CRL> revocations, @Nullable String host) {
        this.authorities = authorities;
        this.revocations = revocations;
        this.host = host;
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        if (authorities != null) {
            try {
                authorities.checkServerTrusted(chain, type);
                // Java does not check the validity dates of a certificate that is itself the trust anchor.
                chain[0].checkValidity();
            } catch (CertificateException e) {
                throw new CertificateException("its certificate is not trusted: " + DatabaseErrors.rootCauseMessage(e));
            }
        }
        if (Stream.of(chain)
                .anyMatch(certificate -> revocations.stream().anyMatch(list -> list.isRevoked(certificate)))) {
            throw new CertificateException("its certificate is revoked");
        }
        if (host != null) {
            verifyHostName(chain[0], host);
        }
    }

    /**
     * The common name is used only if the certificate has no alternative name of the host's kind (DNS name or IP
     * address).
     */
    private static void verifyHostName(X509Certificate certificate, String host) throws CertificateException {
        boolean isAddress = host.matches("(\\d{1,3}\\.){3}\\d{1,3}|.*:.*");
        Collection<List<?>> alternatives =
                Objects.requireNonNullElse(certificate.getSubjectAlternativeNames(), List.of());
        Stream<String> common =
                alternatives.stream().anyMatch(name -> name.get(0).equals(isAddress ? IP_ADDRESS : DNS_NAME))
                        ? Stream.empty()
                        : commonName(certificate).stream();
        List<String> names = Stream.concat(
                        alternatives.stream()
                                .filter(name -> List.of(DNS_NAME, IP_ADDRESS).contains(name.get(0)))
                                .map(name -> name.get(1).toString()),
                        common)
                .toList();
        boolean named = isAddress
                ? names.contains(host) || names.contains(canonicalAddress(host))
                : names.stream().anyMatch(name -> PGjdbcHostnameVerifier.INSTANCE.verifyHostName(host, name));
        if (!named) {
            throw new CertificateException("its certificate is for " + String.join(", ", names) + ", not for " + host);
        }
    }

    private static Optional<String> commonName(X509Certificate certificate) throws CertificateException {
        try {
            return new LdapName(certificate.getSubjectX500Principal().getName())
                    .getRdns().stream()
                            .filter(part -> part.getType().equals("CN"))
                            .map(part -> part.getValue().toString())
                            .findFirst();
        } catch (InvalidNameException e) {
            throw new CertificateException(e);
        }
    }

    /** Writes an IP address in the form that Java uses for a certificate's addresses. */
    private static String canonicalAddress(String address) {
        InetAddress parsed = NetUtil.createInetAddressFromIpAddressString(address);
        return parsed == null ? address : parsed.getHostAddress();
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkServerTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        throw new CertificateException("this side is the client");
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) throws CertificateException {
        checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return new X509Certificate[0];
    }
}
