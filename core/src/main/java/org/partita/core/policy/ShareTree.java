package org.partita.core.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A fairshare tree, as resource_group defines it.
 *
 * @param entries each after its parent
 */
public record ShareTree(List<Entry> entries) {
    public static final String ROOT = "TREEROOT";
    public static final String UNKNOWN = "unknown";
    public static final ShareTree EMPTY = new ShareTree(List.of());
    private static final int DEEPEST = 100;

    /** A name with a blank is in double quotes. Any other may be. */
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

    /** Throws {@link BadLine}. */
    public static ShareTree parse(List<String> lines) {
        List<Entry> entries = new ArrayList<>();
        Map<String, Integer> depths = new HashMap<>(Map.of(ROOT, 0, UNKNOWN, 1));
        Lines.read(lines, "#", pieces -> {
            List<String> words = WORD.matcher(String.join(" ", pieces))
                    .results()
                    .map(word -> word.group(1) == null ? word.group() : word.group(1))
                    .toList();
            Lines.require(
                    words.size() == 4,
                    "expected NAME ID PARENT SHARES"
                            + (words.size() > 4 ? ", with double quotes around a name that has a blank" : ""));
            String name = words.get(0);
            String parent = words.get(2).equalsIgnoreCase("root") ? ROOT : words.get(2);
            Lines.require(name.matches("[^,\\p{Cntrl}]+"), "a name may not hold a comma or a control character");
            Lines.require(name.indexOf('\uFFFD') < 0, "the name is not UTF-8 text");
            Lines.require(depths.containsKey(parent), "the parent " + parent + " is not defined above this line");
            int depth = depths.getOrDefault(parent, 0) + 1;
            Lines.require(depth <= DEEPEST, "a tree may be at most " + DEEPEST + " deep");
            Lines.require(depths.putIfAbsent(name, depth) == null, name + " is defined already");
            entries.add(new Entry(
                    name, Lines.number(words.get(1), "the id"), parent, Lines.number(words.get(3), "the shares")));
            return name;
        });
        return new ShareTree(List.copyOf(entries));
    }

    public List<String> lines() {
        return entries.stream().map(Entry::text).toList();
    }
}
