package org.partita.core.mail;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;

/**
 * A URL to which alerts are posted. Chat services put the secret in the path, so only the origin is ever shown.
 *
 * @param credentials user:password, percent-encoded
 * @param target the path and the query
 */
public record WebhookUrl(String text, boolean tls, @Nullable String credentials, String host, int port, String target) {
    static final String SYNTAX = "http[s]://[user:password@]host[:port][/path]";

    private static final Pattern PARTS = Pattern.compile("(?i:http(?<tls>s)?)://"
            + "((?<credentials>(?:[\\w.~!$&'()*+,;=:-]|%\\p{XDigit}{2})++)@)?"
            + "(?<host>\\w[\\w.-]*+)(:(?<port>[1-9]\\d{0,4}))?(?<target>[/?][!-~&&[^#]]*+)?");

    public static WebhookUrl parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (parts.matches()) {
            boolean tls = parts.group("tls") != null;
            int port = Integer.parseInt(Objects.requireNonNullElse(parts.group("port"), tls ? "443" : "80"));
            String target = Objects.requireNonNullElse(parts.group("target"), "");
            if (port < 1 << 16) {
                return new WebhookUrl(
                        parts.group(),
                        tls,
                        parts.group("credentials"),
                        parts.group("host"),
                        port,
                        target.startsWith("/") ? target : "/" + target);
            }
        }
        throw ErrorCode.BAD_VALUE.because("expected " + SYNTAX);
    }

    public String masked() {
        return (tls ? "https://" : "http://") + host + ":" + port + "/***";
    }

    @Override
    public String toString() {
        return masked();
    }
}
