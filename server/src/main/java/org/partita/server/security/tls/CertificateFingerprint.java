package org.partita.server.security.tls;

import java.util.Locale;
import java.util.Optional;
import org.apache.commons.codec.digest.DigestUtils;

/** The SHA-256 fingerprint of a certificate, in lower-case hexadecimal. */
public record CertificateFingerprint(String hex) {
    private static final String PREFIX = "sha256:";

    public static CertificateFingerprint of(byte[] encoded) {
        return new CertificateFingerprint(DigestUtils.sha256Hex(encoded));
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
