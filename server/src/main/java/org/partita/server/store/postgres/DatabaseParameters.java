package org.partita.server.store.postgres;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * libpq's connection parameters. Each one either takes effect in both drivers (Vert.x and JDBC) or is refused by name.
 */
record DatabaseParameters(Map<String, String> values) {
    static final List<String> FILE_PARAMETERS = List.of("passfile", "sslrootcert", "sslcrl", "sslcert", "sslkey");
    static final List<String> TLS_VERSIONS = List.of("tlsv1", "tlsv1.1", "tlsv1.2", "tlsv1.3");
    static final String SYSTEM_ROOTS = "system";

    private static final Set<String> FREE_TEXT_PARAMETERS = Set.of(
            "host",
            "hostaddr",
            "port",
            "dbname",
            "user",
            "password",
            "options",
            "application_name",
            "fallback_application_name",
            "connect_timeout",
            "sslpassword");

    /**
     * The allowed values of each parameter; libpq's other values are refused. Some allow only the value that describes
     * what Partita does anyway.
     */
    private static final Map<String, List<String>> ALLOWED_VALUES = Map.ofEntries(
            Map.entry("sslmode", List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full")),
            Map.entry("ssl", List.of("true")),
            Map.entry("requiressl", List.of("0", "1")),
            Map.entry("sslnegotiation", List.of("postgres", "direct")),
            Map.entry("sslcertmode", List.of("disable", "allow")),
            Map.entry("ssl_min_protocol_version", TLS_VERSIONS),
            Map.entry("ssl_max_protocol_version", TLS_VERSIONS.subList(2, 4)),
            Map.entry("channel_binding", List.of("disable", "prefer", "require")),
            Map.entry("target_session_attrs", List.of("any", "read-write", "primary")),
            Map.entry("load_balance_hosts", List.of("disable")),
            Map.entry("client_encoding", List.of("utf8", "utf-8", "unicode", "auto")),
            Map.entry("gssencmode", List.of("disable", "prefer")),
            Map.entry("gssdelegation", List.of("0")),
            Map.entry("replication", List.of("false", "off", "no", "0")),
            Map.entry("sslcompression", List.of("0")),
            Map.entry("min_protocol_version", List.of("3.0")),
            Map.entry("max_protocol_version", List.of("3.0")));

    /** Maps a pattern of unsupported parameter names to the advice in the error message. */
    private static final Map<String, String> UNSUPPORTED = Map.of(
            "keepalives(_idle|_interval|_count)?|tcp_user_timeout",
            "the server gives a silent database up by itself",
            "krbsrvname|gsslib|scram_(client|server)_key|oauth_(issuer|client_id|client_secret|scope)",
            "Partita logs in with a password, a client certificate or as a socket's peer",
            "require_auth|requirepeer",
            "sslmode=verify-full or channel_binding=require proves who the server is",
            "service",
            "put the service's parameters in the URL",
            "sslcrldir",
            "name one file with sslcrl",
            "sslsni|sslkeylogfile",
            "Java's TLS has no such setting for one connection");

    static boolean isKnown(String name) {
        return FREE_TEXT_PARAMETERS.contains(name)
                || FILE_PARAMETERS.contains(name)
                || ALLOWED_VALUES.containsKey(name)
                || UNSUPPORTED.keySet().stream().anyMatch(name::matches);
    }

    static DatabaseParameters of(Map<String, String> given) {
        Map<String, String> values = new HashMap<>();
        new TreeMap<>(given).forEach((name, value) -> values.put(name, validate(name, value)));
        boolean systemRoots = SYSTEM_ROOTS.equals(values.get("sslrootcert"));
        boolean required = values.containsKey("ssl") || "1".equals(values.get("requiressl"));
        values.putIfAbsent("sslmode", systemRoots ? "verify-full" : required ? "require" : "prefer");
        values.putIfAbsent("user", System.getProperty("user.name"));
        DatabaseParameters parameters = new DatabaseParameters(Map.copyOf(values));
        if (systemRoots && !parameters.sslMode().equals("verify-full")) {
            throw DatabaseUrl.refusal("has sslrootcert=system, which goes only with sslmode=verify-full");
        }
        if (!parameters.requiresTls() && (required || "direct".equals(values.get("sslnegotiation")))) {
            throw DatabaseUrl.refusal("has " + (required ? "ssl or requiressl" : "sslnegotiation=direct")
                    + ", which needs sslmode=require or stronger");
        }
        return parameters;
    }

    private static String validate(String name, String value) {
        UNSUPPORTED.forEach((names, instead) -> {
            if (name.matches(names)) {
                throw DatabaseUrl.refusal("has " + name + ", which Partita does not support; " + instead);
            }
        });
        if (name.equals("connect_timeout") && !value.matches("\\d{1,6}")) {
            throw DatabaseUrl.refusal("has a connect_timeout that is no number of seconds");
        }
        List<String> choices = ALLOWED_VALUES.get(name);
        if (choices == null) {
            return value;
        }
        String choice = value.toLowerCase(Locale.ROOT);
        if (!choices.contains(choice)) {
            throw DatabaseUrl.refusal("has a value of " + name + " other than " + String.join(", ", choices));
        }
        return choice;
    }

    Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name));
    }

    String get(String name, String otherwise) {
        return values.getOrDefault(name, otherwise);
    }

    /** Returns the file that a parameter names, or else libpq's default file in the user's home, if that exists. */
    Optional<Path> file(String name, String defaultPath) {
        return find(name)
                .map(Path::of)
                .or(() -> Optional.of(Path.of(System.getProperty("user.home"), defaultPath))
                        .filter(Files::exists));
    }

    String user() {
        return get("user", "");
    }

    String database() {
        return get("dbname", user());
    }

    String sslMode() {
        return get("sslmode", "");
    }

    boolean requiresTls() {
        return sslMode().equals("require") || sslMode().startsWith("verify");
    }

    /** Leaves out the values, since some are passwords. */
    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
