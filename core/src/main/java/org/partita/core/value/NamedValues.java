package org.partita.core.value;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map that keeps insertion order. Every job has several, with a few entries each, so it is stored
 * compactly as two arrays.
 */
final class NamedValues extends AbstractMap<String, Value> {
    private final String[] names;
    private final Value[] values;

    private NamedValues(String[] names, Value[] values) {
        this.names = names;
        this.values = values;
    }

    static NamedValues copyOf(Map<String, Value> map) {
        return map instanceof NamedValues same
                ? same
                : new NamedValues(
                        map.keySet().toArray(new String[0]), map.values().toArray(new Value[0]));
    }

    /**
     * Returns this map merged with another. For each of the other's entries, the function takes the old value, if any,
     * and the other's value. It returns the new value, or null to change nothing.
     */
    NamedValues merged(Map<String, Value> other, BiFunction<@Nullable Value, Value, @Nullable Value> merge) {
        NamedValues added = copyOf(other);
        String[] allNames = names;
        Value[] all = values.clone();
        for (int i = 0; i < added.names.length; i++) {
            int index = indexOf(added.names[i]);
            Value value = merge.apply(index < 0 ? null : all[index], added.values[i]);
            if (value == null) {
                continue;
            }
            if (index < 0) {
                index = all.length;
                all = Arrays.copyOf(all, index + 1);
                allNames = Arrays.copyOf(allNames, index + 1);
                allNames[index] = added.names[i];
            }
            all[index] = value;
        }
        return new NamedValues(allNames, all);
    }

    boolean hasSameNamesInOrder(NamedValues other) {
        return Arrays.equals(names, other.names);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return (other instanceof NamedValues named && hasSameNamesInOrder(named))
                ? Arrays.equals(values, named.values)
                : super.equals(other);
    }

    @Override
    public int hashCode() {
        int sum = 0;
        for (int i = 0; i < names.length; i++) {
            sum += names[i].hashCode() ^ values[i].hashCode();
        }
        return sum;
    }

    @Override
    public int size() {
        return names.length;
    }

    @Override
    public boolean containsKey(@Nullable Object name) {
        return indexOf(name) >= 0;
    }

    @Override
    public @Nullable Value get(@Nullable Object name) {
        int index = indexOf(name);
        return index < 0 ? null : values[index];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Value> action) {
        for (int i = 0; i < names.length; i++) {
            action.accept(names[i], values[i]);
        }
    }

    @Override
    public Set<Entry<String, Value>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return names.length;
            }

            @Override
            public Iterator<Entry<String, Value>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < names.length;
                    }

                    @Override
                    public Entry<String, Value> next() {
                        if (!hasNext()) {
                            throw new NoSuchElementException();
                        }
                        return Map.entry(names[next], values[next++]);
                    }
                };
            }
        };
    }

    private int indexOf(@Nullable Object name) {
        for (int i = 0; i < names.length; i++) {
            if (names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
