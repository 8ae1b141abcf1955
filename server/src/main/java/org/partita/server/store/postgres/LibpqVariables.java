package org.partita.server.store.postgres;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The environment variables that libpq takes for the parameters that a URL leaves out. */
final class LibpqVariables {
    /**
     * Parameters that Partita refuses are here too, since to ignore PGSERVICE or PGREQUIREAUTH would connect in another way than the user
     * believes. PGCLIENTENCODING is left out: it describes the user's terminal.
     */
    private static final Map<String, String> PARAMETER_BY_VARIABLE = Stream.of("""
                    host hostaddr port dbname user password passfile service options application_name connect_timeout
                    target_session_attrs load_balance_hosts min_protocol_version max_protocol_version
                    sslmode requiressl sslnegotiation sslcompression sslcert sslkey sslcertmode sslrootcert sslcrl sslcrldir sslsni
                    ssl_min_protocol_version ssl_max_protocol_version channel_binding require_auth requirepeer
                    gssencmode gssdelegation gsslib krbsrvname""".split("\\s+", -1))
            .collect(Collectors.toMap(LibpqVariables::variableOf, parameter -> parameter));

    private LibpqVariables() {}

    /** The variables that are set and whose parameters are not given, each with the name of its parameter. */
    static SortedMap<String, String> completing(Set<String> given, Map<String, String> environment) {
        SortedMap<String, String> taken = new TreeMap<>(PARAMETER_BY_VARIABLE);
        taken.keySet()
                .removeIf(variable -> environment.getOrDefault(variable, "").isEmpty());
        taken.values().removeAll(given);
        // As in libpq, an sslmode from either source overrides this older variable.
        if (given.contains("sslmode") || taken.containsValue("sslmode")) {
            taken.remove("PGREQUIRESSL");
        }
        return taken;
    }

    private static String variableOf(String parameter) {
        return switch (parameter) {
            case "dbname" -> "PGDATABASE";
            case "application_name" -> "PGAPPNAME";
            case "connect_timeout" -> "PGCONNECT_TIMEOUT";
            default -> "PG" + parameter.replace("_", "").toUpperCase(Locale.ROOT);
        };
    }
}
