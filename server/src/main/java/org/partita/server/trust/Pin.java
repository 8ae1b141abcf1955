package org.partita.server.trust;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** The SHA-256 fingerprint of a certificate, in lower-case hexadecimal. */
public record Pin(String hex) {
    private static final String PREFIX = "sha256:";

    public static Pin of(byte[] encoded) {
        try {
            return new Pin(HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(encoded)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /** Also takes a fingerprint as openssl prints it. */
    public static Optional<Pin> parse(String text) {
        return Optional.of(text.strip()
                        .toLowerCase(Locale.ROOT)
                        .replace(PREFIX, "")
                        .replace(":", ""))
                .filter(hex -> hex.matches("\\p{XDigit}{64}"))
                .map(Pin::new);
    }

    public String text() {
        return PREFIX + hex;
    }
}
