package org.partita.core.mail;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;

/** The value of the server's mailer attribute, which says how mail is delivered. */
public sealed interface Mailer {
    String SYNTAX = "a program's absolute path, smtp://[user@]host[:port], smtps://... or none";

    String text();

    static Mailer parse(String text) {
        String typed = text.strip();
        if (typed.startsWith("/")) {
            return new Sendmail(typed);
        }
        return typed.equalsIgnoreCase("none") ? new None() : Smtp.parse(typed);
    }

    /** No mail is sent. */
    record None() implements Mailer {
        @Override
        public String text() {
            return "none";
        }
    }

    /** A program that takes sendmail's arguments. */
    record Sendmail(String text) implements Mailer {}

    /**
     * An SMTP server.
     *
     * @param tls whether it speaks TLS from the first byte
     */
    record Smtp(String text, boolean tls, @Nullable String user, String host, int port) implements Mailer {
        private static final Pattern FORM = Pattern.compile(
                "(?i:smtp(?<tls>s)?)://((?<user>[^:\\s]+)@)?(?<host>\\w[\\w.-]*+)(:(?<port>[1-9]\\d{0,4}))?/?");

        private static Smtp parse(String text) {
            Matcher parts = FORM.matcher(text);
            if (parts.matches()) {
                boolean tls = parts.group("tls") != null;
                int port = Integer.parseInt(Objects.requireNonNullElse(parts.group("port"), tls ? "465" : "25"));
                if (port < 1 << 16) {
                    return new Smtp(text, tls, parts.group("user"), parts.group("host"), port);
                }
            }
            throw ErrorCode.BAD_VALUE.because("expected " + SYNTAX);
        }
    }
}
