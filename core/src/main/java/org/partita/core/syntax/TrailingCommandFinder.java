package org.partita.core.syntax;

import java.util.ArrayList;
import java.util.List;

/** Finds where another program's command line begins, so that its options are left alone. */
final class TrailingCommandFinder {
    private TrailingCommandFinder() {}

    /** Returns the words with -- inserted before the first operand that follows the given number of operands. */
    static List<String> insertDashes(List<String> words, List<Option> options, int operands) {
        int seen = 0;
        for (int at = 0; at < words.size() && !words.get(at).equals("--"); at++) {
            String word = words.get(at);
            if (word.length() > 1 && word.startsWith("-")) {
                at += takesNextWord(word, options) ? 1 : 0;
            } else if (seen++ == operands) {
                List<String> marked = new ArrayList<>(words);
                marked.add(at, "--");
                return marked;
            }
        }
        return words;
    }

    /**
     * Returns whether the next word is an option's value. In a group of short options, the first that needs a value
     * takes the rest of its word, or the next word if nothing is left.
     */
    private static boolean takesNextWord(String word, List<Option> options) {
        for (int at = 1; at < word.length() && !word.startsWith("--"); at++) {
            String name = "-" + word.charAt(at);
            if (options.stream().anyMatch(option -> option.name().equals(name) && option.label() != null)) {
                return at == word.length() - 1;
            }
        }
        return false;
    }
}
