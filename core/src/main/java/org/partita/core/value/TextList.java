package org.partita.core.value;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Distinct strings in order: PBS's string_array. */
public record TextList(List<String> items) implements Value {
    public TextList {
        items = items.stream().distinct().toList();
    }

    public static TextList parse(String text) {
        return new TextList(Arrays.stream(Text.parse(text).text().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList());
    }

    public TextList plus(TextList other) {
        return new TextList(Stream.concat(items.stream(), other.items.stream()).toList());
    }

    public TextList minus(TextList other) {
        Set<String> removed = new HashSet<>(other.items);
        return new TextList(
                items.stream().filter(item -> !removed.contains(item)).toList());
    }

    @Override
    public String text() {
        return String.join(",", items);
    }
}
