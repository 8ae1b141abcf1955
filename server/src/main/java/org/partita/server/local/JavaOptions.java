package org.partita.server.local;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.error.Fatal;

/** The admin's lines of pbs.conf, which libexec/partita-java reads. They outlast the writing of the others. */
final class JavaOptions {
    private static final String KEY = "PARTITA_(SERVER|SCHED|MOM|AGENT)_JAVA_OPTIONS";
    private static final Pattern LINE = Pattern.compile("\\s*(?:export\\s+)?(?<key>" + KEY + ")\\s*=.*");

    private JavaOptions() {}

    /** Those of the present file, with any that the environment sets in their place. */
    static String lines(String present, Map<String, String> environment) {
        Map<String, String> lines = new TreeMap<>();
        // The shell that reads them would miss a line after a byte order mark, and split no words at a no-break space.
        present.replace("\uFEFF", "")
                .replace('\u00A0', ' ')
                .lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> lines.put(line.group("key"), line.group()));
        environment.forEach((key, value) -> {
            if (key.matches(KEY)) {
                if (!value.matches("[^'\\p{Cntrl}]*")) {
                    throw new Fatal(key + " must be one line, without quotes");
                }
                lines.put(key, key + "='" + value + "'");
            }
        });
        return lines.values().stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
