package org.partita.core.value;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Interns equivalent values, so that a million jobs of a few kinds share their objects. Unlike a bounded cache it never
 * misses a match, so the same jobs take the same heap in whatever order they are loaded. It holds values only weakly,
 * and is thread-safe.
 */
public final class WeakInterner<T> {
    private final Map<Key, Key> keys = new ConcurrentHashMap<>();
    private final ReferenceQueue<T> collected = new ReferenceQueue<>();
    private final BiPredicate<T, T> equivalence;

    public WeakInterner() {
        this(Object::equals);
    }

    /**
     * Creates an interner with a stricter test than equals, for immutable values that can be told apart although they
     * are equal.
     */
    public WeakInterner(BiPredicate<T, T> equivalence) {
        this.equivalence = equivalence;
    }

    public T intern(T value) {
        Key key = new Key(value);
        Key known = keys.get(key);
        while (true) {
            T earlier = known == null ? null : known.get();
            if (earlier != null) {
                return earlier;
            }
            for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
                keys.remove(gone);
            }
            known = keys.putIfAbsent(key, key);
            if (known == null) {
                return value;
            }
        }
    }

    private final class Key extends WeakReference<T> {
        private final int hash;

        Key(T value) {
            super(value, collected);
            hash = value.hashCode();
        }

        @Override
        public int hashCode() {
            return hash;
        }

        /** A key whose value has been collected equals only itself. */
        @Override
        @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The map holds only this interner's keys.
        public boolean equals(@Nullable Object other) {
            T own = get();
            T theirs = other instanceof WeakInterner<?>.Key key ? (T) key.get() : null;
            return this == other || (own != null && theirs != null && (own == theirs || equivalence.test(own, theirs)));
        }
    }
}
