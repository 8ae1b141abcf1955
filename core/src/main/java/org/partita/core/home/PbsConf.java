package org.partita.core.home;

import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.error.FatalException;
import org.partita.core.syntax.TextLines;

/**
 * The contents of pbs.conf, through which every program finds its cluster.
 *
 * @param server the server's name, which ends every job id
 * @param exec the installation directory, with bin, lib and libexec
 * @param url the address of this home's own server, if it has one
 * @param failover the other servers of the cluster, any of which may be the active one
 */
public record PbsConf(Path file, String server, Home home, Path exec, URI url, List<URI> failover) {
    public static final String FILE_VARIABLE = "PBS_CONF_FILE";
    private static final String FAILOVER_KEY = "PARTITA_FAILOVER";
    public static final String DEFAULT_FILE = "/etc/pbs.conf";

    /** Scripts source this file, so people write it as shell: with quotes, export and comments. */
    private static final Pattern SETTING = Pattern.compile(
            "\\s*(?:export\\s+)?(?<key>\\w+)\\s*=\\s*(?<quote>[\"']?)(?<value>[^\\s\"'].*?)\\k<quote>(?:\\s+#.*|\\s*)");

    private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w./@:+-]+");
    private static final Pattern CLOSES_DOUBLE_QUOTE = Pattern.compile("\"\\s+#");

    public PbsConf(Path file, String server, Home home, Path exec, URI url) {
        this(file, server, home, exec, url, List.of());
    }

    /** Reads the file that PBS_CONF_FILE names, else /etc/pbs.conf. */
    public static PbsConf find(Map<String, String> environment) {
        String named = environment.getOrDefault(FILE_VARIABLE, "");
        return read(Path.of(named.isEmpty() ? DEFAULT_FILE : named));
    }

    public static PbsConf read(Path file) {
        try {
            return parse(file, readContent(file));
        } catch (IOException e) {
            throw new FatalException(
                    "cannot read " + file + "; start a cluster with 'partita up', then run: eval \"$(partita env)\"",
                    e);
        }
    }

    /** Parses the content of a file that has already been read. */
    public static PbsConf parse(Path file, String content) {
        if (content.indexOf('\0') >= 0) {
            throw new FatalException(file + " is not UTF-8 text; save it as that");
        }
        Map<String, String> values = parseValues(content);
        if (Stream.of("PBS_SERVER", "PBS_HOME", "PBS_EXEC")
                .anyMatch(key -> values.getOrDefault(key, "").indexOf('\uFFFD') >= 0)) {
            throw new FatalException(file + " is not UTF-8 text; save it as that");
        }
        UnaryOperator<String> value = key -> Optional.ofNullable(values.get(key))
                .orElseThrow(() -> new FatalException(file + " does not set " + key + "; 'partita up' writes it anew"));
        String server = value.apply("PBS_SERVER");
        Home home = new Home(Path.of(value.apply("PBS_HOME")));
        FormatVersion.HOME.requireSupportedIn(home.root());
        return new PbsConf(
                file.toAbsolutePath(),
                server,
                home,
                Path.of(value.apply("PBS_EXEC")),
                url("PARTITA_URL in " + file, "https?", value.apply("PARTITA_URL")),
                Stream.of(values.getOrDefault(FAILOVER_KEY, "").split("[,\\s]+"))
                        .filter(text -> !text.isEmpty())
                        .map(text -> url("each address of " + FAILOVER_KEY + " in " + file, "https", text))
                        .distinct()
                        .toList());
    }

    /** Reads the file leniently, because bytes that are not UTF-8 do no harm in a comment or in an unused value. */
    public static String readContent(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    static Map<String, String> parseValues(String content) {
        Map<String, String> values = new HashMap<>();
        for (String line : content.lines().toList()) {
            Matcher setting = SETTING.matcher(TextLines.withoutLeadingByteOrderMark(line));
            if (setting.matches()) {
                values.put(setting.group("key"), setting.group("value"));
            }
        }
        return values;
    }

    private static URI url(String what, String schemes, String text) {
        String problem = what + " must have the form " + (schemes.equals("https") ? "" : "http://HOST:PORT or ")
                + "https://HOST:PORT";
        try {
            URI url = new URI(text).parseServerAuthority();
            if (!String.valueOf(url.getScheme()).matches(schemes) || url.getPort() < 0) {
                throw new FatalException(problem);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new FatalException(problem, e);
        }
    }

    public String text() {
        return "PBS_SERVER=" + quoted(server) + "\nPBS_HOME="
                + quoted(home.root().toString()) + "\nPBS_EXEC=" + quoted(exec.toString()) + "\nPARTITA_URL=" + url
                + "\n"
                + (failover.isEmpty()
                        ? ""
                        : failover.stream()
                                .map(URI::toString)
                                .collect(Collectors.joining(",", FAILOVER_KEY + "=", "\n")));
    }

    /** Quotes a value if needed. Without quotes it would lose trailing blanks, or end at a #. */
    private static String quoted(String value) {
        String quote =
                value.contains("'") && !CLOSES_DOUBLE_QUOTE.matcher(value).find() ? "\"" : "'";
        return NEEDS_NO_QUOTES.matcher(value).matches() ? value : quote + value + quote;
    }

    public Path bin() {
        return exec.resolve("bin");
    }

    public Path libexec() {
        return exec.resolve("libexec");
    }
}
