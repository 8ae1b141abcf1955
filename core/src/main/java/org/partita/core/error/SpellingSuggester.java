package org.partita.core.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Suggests the known name that is closest to a mistyped one. */
public final class SpellingSuggester {
    private static final DamerauLevenshteinDistance WITHIN_TWO_EDITS = new DamerauLevenshteinDistance(2);

    private SpellingSuggester() {}

    /** Returns "did you mean NAME?", or null when no known name is close. */
    public static @Nullable String didYouMean(String typed, Collection<String> known) {
        return known.stream()
                .filter(name -> distance(typed, name) >= 0 && distance(typed, name) * 2 < typed.length())
                .min(Comparator.comparingInt(name -> distance(typed, name)))
                .map(name -> "did you mean " + name + "?")
                .orElse(null);
    }

    private static int distance(String a, String b) {
        return WITHIN_TWO_EDITS.apply(a.toLowerCase(Locale.ROOT), b.toLowerCase(Locale.ROOT));
    }
}
