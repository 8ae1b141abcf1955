package org.partita.mom.config;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.syntax.TextLines;

/**
 * The variables that pbs_environment sets for every job. A line is NAME=value, or just NAME to pass on the mom's own
 * value.
 *
 * @param warnings one for each line that has neither form and is skipped
 */
public record EnvironmentFile(Map<String, String> variables, List<String> warnings) {
    static final String NAME = "pbs_environment";
    static final EnvironmentFile EMPTY = new EnvironmentFile(Map.of(), List.of());

    private static final Pattern BLANK_OR_COMMENT = Pattern.compile("(?s)\\h*(#.*)?");
    private static final Pattern SETTING =
            Pattern.compile("\\h*+(?:export\\h+)?(?<name>[^\\h=\\x00]++)\\h*+(?:=\\h*+(?<value>[^\\x00]*))?");
    private static final Pattern QUOTED = Pattern.compile("(?s)([\"'])(.*)\\1");

    static EnvironmentFile parse(String file, String text, Map<String, String> momEnvironment) {
        Map<String, String> variables = new LinkedHashMap<>();
        List<String> warnings = new ArrayList<>();
        List<String> lines =
                text.lines().map(TextLines::withoutLeadingByteOrderMark).toList();
        for (int i = 0; i < lines.size(); i++) {
            if (BLANK_OR_COMMENT.matcher(lines.get(i)).matches()) {
                continue;
            }
            Matcher setting = SETTING.matcher(lines.get(i).stripTrailing());
            if (!setting.matches()) {
                warnings.add(file + ", line " + (i + 1) + " is skipped: expected NAME=value or NAME");
            } else if (setting.group("value") != null) {
                Matcher quoted = QUOTED.matcher(setting.group("value"));
                variables.put(setting.group("name"), quoted.matches() ? quoted.group(2) : setting.group("value"));
            } else if (momEnvironment.containsKey(setting.group("name"))) {
                variables.put(setting.group("name"), momEnvironment.get(setting.group("name")));
            }
        }
        return new EnvironmentFile(variables, warnings);
    }
}
