package org.partita.server.security.tls;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** The SHA-256 fingerprint of a certificate, in lower-case hexadecimal. */
public record CertificateFingerprint(String hex) {
    private static final String PREFIX = "sha256:";

    public static CertificateFingerprint of(byte[] encoded) {
        try {
            return new CertificateFingerprint(HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(encoded)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** Also accepts a fingerprint in the form that openssl prints. */
    public static Optional<CertificateFingerprint> parse(String text) {
        return Optional.of(text.strip()
                        .toLowerCase(Locale.ROOT)
                        .replace(PREFIX, "")
                        .replace(":", ""))
                .filter(hex -> hex.matches("\\p{XDigit}{64}"))
                .map(CertificateFingerprint::new);
    }

    public String text() {
        return PREFIX + hex;
    }
}
