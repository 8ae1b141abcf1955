package org.partita.core.value;

import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets values that are alike be one object, as a million jobs of a few kinds need. It is a fixed table in which a newer value takes an
 * older one's place, and it keeps none alive. Any thread may use it.
 */
public final class Pool<T> {
    private static final int PLACES = 1 << 13;

    private final AtomicReferenceArray<@Nullable WeakReference<T>> places = new AtomicReferenceArray<>(PLACES);
    private final BiPredicate<T, T> alike;

    public Pool() {
        this(Object::equals);
    }

    /** For immutable values that can be told apart although they are equal. */
    public Pool(BiPredicate<T, T> alike) {
        this.alike = alike;
    }

    public T shared(T value) {
        int hash = value.hashCode();
        int place = (hash ^ (hash >>> 16)) & (PLACES - 1);
        WeakReference<T> kept = places.get(place);
        T earlier = kept == null ? null : kept.get();
        if (earlier != null && alike.test(earlier, value)) {
            return earlier;
        }
        places.set(place, new WeakReference<>(value));
        return value;
    }
}
