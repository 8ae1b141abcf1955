package org.partita.server.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.pgclient.SslMode;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;

/** Reads the URL of --db. No message repeats any of it, since a mistyped password could be anywhere in it. */
final class DatabaseUrl {
    private static final Pattern FORM = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?://"
                    + "(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
                    + "(?<host>\\[[0-9a-f:.]+]|[\\w.%-]*)(?::(?<port>\\d+))?"
                    + "(?:/(?<dbname>[^/?@]*))?(?:\\?(?<query>.*))?",
            Pattern.CASE_INSENSITIVE);
    private static final List<String> PARTS = List.of("user", "password", "host", "port", "dbname");
    private static final String SSL_MODE = "sslmode";
    private static final int LAST_PORT = 65_535;

    private DatabaseUrl() {}

    static Endpoint parse(String url) {
        Map<String, String> parts = parts(url.strip());
        String user = parts.getOrDefault("user", System.getProperty("user.name"));
        String host = parts.getOrDefault("host", "localhost");
        return new Endpoint(
                host,
                port(parts.getOrDefault("port", String.valueOf(Endpoint.DEFAULT_PORT))),
                parts.getOrDefault("dbname", user),
                user,
                parts.getOrDefault("password", ""),
                sslMode(parts.getOrDefault(SSL_MODE, host.startsWith("/") ? "disable" : "prefer")));
    }

    private static Map<String, String> parts(String url) {
        Matcher form = FORM.matcher(url);
        if (!form.matches()) {
            throw refusal("is malformed");
        }
        Map<String, String> parts = new HashMap<>();
        PARTS.forEach(name -> put(parts, name, form.group(name)));
        String query = Objects.requireNonNullElse(form.group("query"), "");
        for (String parameter : query.isEmpty() ? new String[0] : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length != 2 || !(PARTS.contains(pair[0]) || pair[0].equals(SSL_MODE))) {
                throw refusal("has a parameter other than " + String.join(", ", PARTS) + " and " + SSL_MODE);
            }
            put(parts, pair[0], pair[1]);
        }
        return parts;
    }

    private static void put(Map<String, String> parts, String name, @Nullable String encoded) {
        if (encoded == null || encoded.isEmpty()) {
            return;
        }
        try {
            parts.put(name, URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException e) {
            throw refusal("has a stray % in its " + name);
        }
    }

    private static int port(String text) {
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > LAST_PORT) {
            throw refusal("has a port that is not between 1 and " + LAST_PORT);
        }
        return port;
    }

    private static SslMode sslMode(String text) {
        return Stream.of(SslMode.DISABLE, SslMode.PREFER, SslMode.REQUIRE, SslMode.VERIFY_FULL)
                .filter(mode -> mode.value.equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> refusal("has an sslmode other than disable, prefer, require and verify-full"));
    }

    private static Fatal refusal(String fault) {
        return new Fatal("the database URL " + fault + "; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
                + " with %2F for / , %3F for ? and %25 for % in a password");
    }
}
