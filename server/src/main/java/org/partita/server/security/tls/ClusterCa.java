package org.partita.server.security.tls;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.partita.core.error.FatalException;

/** The cluster's certificate authority. It signs only servers' certificates, whose keys never leave memory. */
public final class ClusterCa {
    public static final Duration SERVER_CERT_LIFETIME = Duration.ofDays(365);

    private static final Duration CA_LIFETIME = Duration.ofDays(30 * 365);
    /** Certificates are backdated, because a host that has just booted may have a wrong clock. */
    private static final Duration BACKDATED = Duration.ofDays(2);

    private static final int SERIAL_BITS = 127;

    private final X509CertificateHolder certificate;
    private final PrivateKey key;

    private interface CryptoAction<T> {
        T run() throws IOException, GeneralSecurityException, OperatorCreationException;
    }

    private ClusterCa(X509CertificateHolder certificate, PrivateKey key) {
        this.certificate = certificate;
        this.key = key;
    }

    /** Creates a CA, and returns its certificate and key as the text that {@link #parse} takes. */
    public static String create(String cluster, Instant now) {
        return runOrFail(() -> {
            KeyPair keys = newKeys();
            X500Name name = named("Partita CA of " + cluster);
            X509v3CertificateBuilder builder = certificateBuilder(name, name, keys.getPublic(), now, CA_LIFETIME)
                    .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
            return pem(signed(builder, keys.getPrivate())) + pem(new JcaPKCS8Generator(keys.getPrivate(), null));
        });
    }

    public static ClusterCa parse(String text) {
        return runOrFail(() -> {
            try (PEMParser parts = new PEMParser(new StringReader(text))) {
                return new ClusterCa(
                        (X509CertificateHolder) parts.readObject(),
                        new JcaPEMKeyConverter().getPrivateKey((PrivateKeyInfo) parts.readObject()));
            }
        });
    }

    /** Returns the CA certificate, which hosts store as ca.pem. */
    public String certificate() {
        return runOrFail(() -> pem(certificate));
    }

    public CertificateFingerprint fingerprint() {
        return runOrFail(() -> CertificateFingerprint.of(certificate.getEncoded()));
    }

    /**
     * Issues a key and a certificate for a server at an IP address or a name. The chain includes the CA certificate,
     * which a joining host does not have yet.
     */
    public PemKeyCertOptions issue(String address, Instant now) {
        return runOrFail(() -> {
            KeyPair keys = newKeys();
            GeneralName subject =
                    new GeneralName(IPAddress.isValid(address) ? GeneralName.iPAddress : GeneralName.dNSName, address);
            X509v3CertificateBuilder builder = certificateBuilder(
                            certificate.getSubject(),
                            named("Partita server"),
                            keys.getPublic(),
                            now,
                            SERVER_CERT_LIFETIME)
                    .addExtension(
                            Extension.authorityKeyIdentifier,
                            false,
                            new JcaX509ExtensionUtils()
                                    .createAuthorityKeyIdentifier(certificate.getSubjectPublicKeyInfo()))
                    .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
                    .addExtension(
                            Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                    .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(subject));
            return new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(pem(signed(builder, key)) + certificate()))
                    .setKeyValue(Buffer.buffer(pem(new JcaPKCS8Generator(keys.getPrivate(), null))));
        });
    }

    private static X509v3CertificateBuilder certificateBuilder(
            X500Name issuer, X500Name subject, PublicKey key, Instant now, Duration life)
            throws IOException, GeneralSecurityException {
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(SERIAL_BITS, new SecureRandom()),
                        Date.from(now.minus(BACKDATED)),
                        Date.from(now.plus(life)),
                        subject,
                        key)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    private static X509CertificateHolder signed(X509v3CertificateBuilder builder, PrivateKey key)
            throws OperatorCreationException {
        return builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(key));
    }

    private static X500Name named(String name) {
        return new X500NameBuilder()
                .addRDN(BCStyle.CN, name.substring(0, Math.min(name.length(), 64)))
                .build();
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        return generator.generateKeyPair();
    }

    private static String pem(Object part) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(part);
        }
        return text.toString();
    }

    private static <T> T runOrFail(CryptoAction<T> cryptoAction) {
        try {
            return cryptoAction.run();
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw new FatalException("cannot use the cluster's certificate authority: " + e.getMessage(), e);
        }
    }
}
