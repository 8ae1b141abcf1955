package org.partita.core.policy;

import static org.partita.core.policy.PolicyLineParser.parseNumber;
import static org.partita.core.policy.PolicyLineParser.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The definition of a fairshare tree, from resource_group.
 *
 * @param entries each entry comes after its parent
 */
public record FairshareTreeSpec(List<Entry> entries) {
    public static final String ROOT = "TREEROOT";
    public static final String UNKNOWN = "unknown";
    public static final FairshareTreeSpec EMPTY = new FairshareTreeSpec(List.of());
    private static final int MAX_DEPTH = 100;

    /** Any name may be in double quotes, and one that contains a space must be. */
    private static final Pattern WORD = Pattern.compile("\"([^\"]++)\"(?= |$)|[^ ]++");

    /** One line: NAME ID PARENT SHARES. */
    public record Entry(String name, int id, String parent, int shares) {
        String text() {
            return quoted(name) + " " + id + " " + (parent.equals(ROOT) ? "root" : quoted(parent)) + " " + shares;
        }

        private static String quoted(String name) {
            return name.contains(" ") ? '"' + name + '"' : name;
        }
    }

    /** Parses the lines of resource_group. Throws {@link BadLineException} for an invalid line. */
    public static FairshareTreeSpec parse(List<String> lines) {
        List<Entry> entries = new ArrayList<>();
        Map<String, Integer> depths = new HashMap<>(Map.of(ROOT, 0, UNKNOWN, 1));
        PolicyLineParser.read(lines, "#", pieces -> {
            List<String> words = WORD.matcher(String.join(" ", pieces))
                    .results()
                    .map(word -> word.group(1) == null ? word.group() : word.group(1))
                    .toList();
            require(
                    words.size() == 4,
                    "expected NAME ID PARENT SHARES"
                            + (words.size() > 4 ? ", with double quotes around a name that has a blank" : ""));
            String name = words.get(0);
            String parent = words.get(2).equalsIgnoreCase("root") ? ROOT : words.get(2);
            require(name.matches("[^,\\p{Cntrl}]+"), "a name may not hold a comma or a control character");
            require(name.indexOf('\uFFFD') < 0, "the name is not UTF-8 text");
            require(depths.containsKey(parent), "the parent " + parent + " is not defined above this line");
            int depth = depths.getOrDefault(parent, 0) + 1;
            require(depth <= MAX_DEPTH, "a tree may be at most " + MAX_DEPTH + " deep");
            require(depths.putIfAbsent(name, depth) == null, name + " is defined already");
            int id = parseNumber(words.get(1), "the id");
            entries.add(new Entry(name, id, parent, parseNumber(words.get(3), "the shares")));
            return name;
        });
        return new FairshareTreeSpec(List.copyOf(entries));
    }

    public List<String> lines() {
        return entries.stream().map(Entry::text).toList();
    }
}
