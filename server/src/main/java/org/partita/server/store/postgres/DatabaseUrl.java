package org.partita.server.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;

/**
 * Parses the URL of --db, which has libpq's form. No error message repeats a value, because a mistyped password could
 * be anywhere in the URL.
 */
public final class DatabaseUrl {
    /** A password may contain a question mark, unless it would then look like a port followed by parameters. */
    private static final Pattern URL_PATTERN = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?://"
                    + "(?:(?<user>[^:/?\\[]*)(?::(?<password>[^/?]*|(?!\\d+[?,])[^/@]*))?@)?"
                    + "(?<hosts>[^/?@]*)(?:/(?<dbname>[^/?@]*))?(?:\\?(?<query>.*))?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern HOST =
            Pattern.compile("(?:\\[(?<address>[\\w:.%-]+)]|(?<name>[\\w.%-]*))(?::(?<port>\\d*))?");
    private static final Pattern RELATIVE_FILE = Pattern.compile("(?!.sslrootcert=system(?:&|$))[?&](?:"
            + String.join("|", DatabaseParameters.FILE_PARAMETERS) + ")=(?!/|%2[fF]|&|$)");

    /**
     * The directory in which distributions put PostgreSQL's socket. Unlike in /tmp, no other user can create one there.
     */
    private static final String SOCKET_DIRECTORY = "/var/run/postgresql";

    private static final int MAX_PORT = 65_535;

    private DatabaseUrl() {}

    /** The same URL for a process that has another environment: libpq's variables supply what it leaves out. */
    public static String withVariables(String url, Map<String, String> environment) {
        String given = url.strip();
        Map<String, String> taken = LibpqVariables.completing(parameters(given).keySet(), environment);
        if (taken.isEmpty()) {
            return given;
        }
        StringJoiner whole = new StringJoiner("&", given + (matched(given).group("query") == null ? "?" : "&"), "");
        taken.forEach((variable, name) -> whole.add(name + "=" + encoded(environment.getOrDefault(variable, ""))));
        try {
            parse(whole.toString());
        } catch (FatalException e) {
            throw new FatalException(
                    "with " + String.join(", ", taken.keySet()) + " from the environment, " + e.getMessage(), e);
        }
        return whole.toString();
    }

    /** Makes the URL's file parameters absolute, for a process with another working directory. */
    public static String withAbsolutePaths(String url, Path directory) {
        String prefix = encoded(directory + "/");
        return RELATIVE_FILE.matcher(url.strip()).replaceAll("$0" + prefix);
    }

    /** Returns one endpoint for each host, in the order in which to try them. */
    static List<DatabaseEndpoint> parse(String url) {
        Map<String, String> parameters = parameters(url.strip());
        List<String> hosts = splitList(parameters.remove("host"));
        List<String> addresses = splitList(parameters.remove("hostaddr"));
        List<String> ports = splitList(parameters.remove("port"));
        int count = Math.max(1, hosts.isEmpty() ? addresses.size() : hosts.size());
        if (!addresses.isEmpty() && addresses.size() != count) {
            throw refusal("needs one hostaddr for each host");
        }
        if (ports.size() > 1 && ports.size() != count) {
            throw refusal("needs one port, or one for each host");
        }
        DatabaseParameters checked = DatabaseParameters.of(parameters);
        List<DatabaseEndpoint> endpoints = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int port = port(item(ports, ports.size() == 1 ? 0 : i));
            endpoints.addAll(endpoints(item(hosts, i), item(addresses, i), port, checked));
        }
        return endpoints;
    }

    private static List<DatabaseEndpoint> endpoints(
            String host, String address, int port, DatabaseParameters parameters) {
        if (host.startsWith("@")) {
            throw refusal("has a host that is an abstract socket, which Partita cannot reach");
        }
        if (!host.isEmpty() || !address.isEmpty()) {
            return List.of(new DatabaseEndpoint(
                    host.isEmpty() ? address : host, address.isEmpty() ? host : address, port, parameters));
        }
        return Stream.of(SOCKET_DIRECTORY, "localhost")
                .map(local -> new DatabaseEndpoint(local, local, port, parameters))
                .filter(local -> !local.isSocket() || Files.exists(local.socket()))
                .toList();
    }

    private static Matcher matched(String url) {
        Matcher form = URL_PATTERN.matcher(url);
        if (!form.matches()) {
            throw malformed("is malformed");
        }
        return form;
    }

    private static Map<String, String> parameters(String url) {
        Matcher form = matched(url);
        Map<String, String> parameters = new HashMap<>();
        Stream.of("user", "password", "dbname").forEach(name -> put(parameters, name, form.group(name)));
        putHosts(parameters, form.group("hosts"));
        String query = Objects.requireNonNullElse(form.group("query"), "");
        // In this case the question mark may be inside a password, and what looks like a parameter name may be part of
        // it.
        boolean mayBePassword = form.group("user") == null && query.contains("@");
        for (String parameter : query.split("&", -1)) {
            String[] pair = parameter.split("=", 2);
            if (pair.length == 2) {
                String name = decoded("parameters", pair[0]);
                if (!DatabaseParameters.isKnown(name)) {
                    throw mayBePassword || !name.matches("\\w{1,40}")
                            ? malformed("has a parameter other than libpq's")
                            : refusal("has a parameter other than libpq's: " + name);
                }
                put(parameters, name, pair[1]);
            } else if (!parameter.isEmpty()) {
                throw malformed("has a parameter without =");
            }
        }
        return parameters;
    }

    private static void putHosts(Map<String, String> parameters, String list) {
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String item : splitList(list)) {
            Matcher host = HOST.matcher(item);
            if (!host.matches()) {
                throw malformed("is malformed");
            }
            hosts.add(Objects.requireNonNullElse(host.group("address"), host.group("name")));
            ports.add(Objects.requireNonNullElse(host.group("port"), ""));
        }
        put(parameters, "host", String.join(",", hosts));
        put(parameters, "port", String.join(",", ports));
    }

    private static void put(Map<String, String> parameters, String name, @Nullable String encoded) {
        if (encoded != null && !encoded.isEmpty()) {
            parameters.put(name, decoded(name, encoded));
        }
    }

    private static String encoded(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    private static String decoded(String name, String encoded) {
        if (encoded.contains("%00") || encoded.contains("\0")) {
            throw refusal("has a NUL in its " + name);
        }
        try {
            return URLDecoder.decode(encoded.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw malformed("has a stray % in its " + name);
        }
    }

    private static List<String> splitList(@Nullable String list) {
        return list == null ? List.of() : List.of(list.split(",", -1));
    }

    private static String item(List<String> items, int index) {
        return index < items.size() ? items.get(index) : "";
    }

    private static int port(String text) {
        int port =
                text.isEmpty() ? DatabaseEndpoint.DEFAULT_PORT : text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw malformed("has a port that is not between 1 and " + MAX_PORT);
        }
        return port;
    }

    private static FatalException malformed(String fault) {
        return refusal(fault + "; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE,"
                + " with %2F for / , %3F for ? and %25 for % in a password");
    }

    static FatalException refusal(String fault) {
        return new FatalException("the database URL " + fault);
    }
}
