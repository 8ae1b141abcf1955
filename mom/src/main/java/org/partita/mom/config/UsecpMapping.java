package org.partita.mom.config;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.home.ThisHost;

/**
 * A $usecp line: a directory on other hosts that is also mounted on this node.
 *
 * @param hostPattern a host name in lower case, which may start with *
 * @param remoteDirectory the directory on those hosts. It ends in a slash, as does the local one
 */
public record UsecpMapping(String hostPattern, String remoteDirectory, String localDirectory) {
    private static final Pattern HOSTS_AND_DIRECTORY = Pattern.compile("(\\*[\\w.-]*|[\\w.-]+):(/.*)");

    static Optional<UsecpMapping> parse(List<String> words) {
        Matcher source = HOSTS_AND_DIRECTORY.matcher(words.size() == 2 ? words.get(0) : "");
        return source.matches() && words.get(1).startsWith("/")
                ? Optional.of(new UsecpMapping(
                        source.group(1).toLowerCase(Locale.ROOT),
                        withTrailingSlash(source.group(2)),
                        withTrailingSlash(words.get(1))))
                : Optional.empty();
    }

    /** Returns this node's path for a path on the given host, if the mapping covers it. */
    public Optional<String> translate(String host, String path) {
        return matchesHost(host.toLowerCase(Locale.ROOT))
                        && withTrailingSlash(path).startsWith(remoteDirectory)
                ? Optional.of(localDirectory + path.substring(Math.min(remoteDirectory.length(), path.length())))
                : Optional.empty();
    }

    /**
     * Submit hosts are recorded without their domain, so a name without one is assumed to be in the pattern's domain.
     */
    private boolean matchesHost(String host) {
        String pattern = host.contains(".") ? hostPattern : ThisHost.shortName(hostPattern);
        return pattern.startsWith("*")
                ? host.endsWith(pattern.substring(1))
                : pattern.equals(host) || pattern.equals(ThisHost.shortName(host));
    }

    private static String withTrailingSlash(String directory) {
        return directory.endsWith("/") ? directory : directory + "/";
    }
}
