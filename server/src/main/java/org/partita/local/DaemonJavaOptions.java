package org.partita.local;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.error.FatalException;
import org.partita.core.syntax.TextLines;

/**
 * The admin's JVM option lines in pbs.conf, which libexec/partita-java reads. They are preserved when the file is
 * rewritten.
 */
final class DaemonJavaOptions {
    private static final String KEY = "PARTITA_(SERVER|SCHED|MOM|AGENT)_JAVA_OPTIONS";
    private static final Pattern LINE = Pattern.compile("\\s*(?:export\\s+)?(?<key>" + KEY + ")\\s*=.*");

    private DaemonJavaOptions() {}

    /**
     * Returns the option lines of the current file. A variable in the environment replaces the line with the same key.
     */
    static String lines(String currentConf, Map<String, String> environment) {
        Map<String, String> lines = new TreeMap<>();
        // The shell that reads them would miss a line after a byte order mark, and split no words at a no-break space.
        TextLines.withoutByteOrderMarks(currentConf)
                .replace('\u00A0', ' ')
                .lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> lines.put(line.group("key"), line.group()));
        environment.forEach((key, value) -> {
            if (key.matches(KEY)) {
                if (!value.matches("[^'\\p{Cntrl}]*")) {
                    throw new FatalException(key + " must be one line, without quotes");
                }
                lines.put(key, key + "='" + value + "'");
            }
        });
        return lines.values().stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
