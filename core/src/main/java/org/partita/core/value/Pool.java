package org.partita.core.value;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Makes values that are alike one object, as a million jobs of a few kinds need. It never misses a likeness, so the same jobs take the same
 * heap in whatever order they are loaded. It keeps no value alive. Any thread may use it.
 */
public final class Pool<T> {
    private final Map<Key, Key> keys = new ConcurrentHashMap<>();
    private final ReferenceQueue<T> collected = new ReferenceQueue<>();
    private final BiPredicate<T, T> alike;

    public Pool() {
        this(Object::equals);
    }

    /** For immutable values that can be told apart although they are equal. */
    public Pool(BiPredicate<T, T> alike) {
        this.alike = alike;
    }

    public T shared(T value) {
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

        /** One whose value is gone equals only itself. */
        @Override
        @SuppressWarnings({"unchecked", "ReferenceEquality"}) // The map holds only this pool's keys.
        public boolean equals(@Nullable Object other) {
            T own = get();
            T theirs = other instanceof Pool<?>.Key key ? (T) key.get() : null;
            return this == other || (own != null && theirs != null && (own == theirs || alike.test(own, theirs)));
        }
    }
}
