package org.partita.mom.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.home.ThisHost;

/**
 * A $usecp line: a directory of other hosts that this node sees too.
 *
 * @param hosts a name in lower case, which may start with *
 * @param there the directory on those hosts. It ends in a slash, as does the one here
 */
public record Mount(String hosts, String there, String here) {
    private static final Pattern HOSTS_AND_DIRECTORY = Pattern.compile("(\\*[\\w.-]*|[\\w.-]+):(/.*)");

    static Optional<Mount> read(List<String> words) {
        Matcher source = HOSTS_AND_DIRECTORY.matcher(words.size() == 2 ? words.get(0) : "");
        return source.matches() && words.get(1).startsWith("/")
                ? Optional.of(new Mount(
                        source.group(1).toLowerCase(Locale.ROOT), slashed(source.group(2)), slashed(words.get(1))))
                : Optional.empty();
    }

    /** This node's path for one on a host, if it is within the directory. */
    public Optional<String> translate(String host, String path) {
        return covers(host.toLowerCase(Locale.ROOT)) && slashed(path).startsWith(there)
                ? Optional.of(here + path.substring(Math.min(there.length(), path.length())))
                : Optional.empty();
    }

    /** Submit hosts are known without their domain, so a name that has none is taken to be in the right one. */
    private boolean covers(String host) {
        String pattern = host.contains(".") ? hosts : ThisHost.shortName(hosts);
        return pattern.startsWith("*")
                ? host.endsWith(pattern.substring(1))
                : pattern.equals(host) || pattern.equals(ThisHost.shortName(host));
    }

    private static String slashed(String directory) {
        return directory.endsWith("/") ? directory : directory + "/";
    }
}
