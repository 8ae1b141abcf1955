package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Looks up keys with one query in flight at a time. The keys that are requested during one query are batched into the
 * next.
 */
public final class BatchedLookup<K, V> {
    private static final int MAX_KEYS_PER_QUERY = 500;

    private final Function<List<K>, Future<Map<K, V>>> query;
    private final Map<K, Promise<Optional<V>>> waiting = new LinkedHashMap<>();
    private boolean isQuerying;

    public BatchedLookup(Function<List<K>, Future<Map<K, V>>> query) {
        this.query = query;
    }

    /** The result always comes from a query that begins after this call. */
    public Future<Optional<V>> find(K key) {
        Future<Optional<V>> answer =
                waiting.computeIfAbsent(key, absent -> Promise.promise()).future();
        startNextQuery();
        return answer;
    }

    private void startNextQuery() {
        if (isQuerying || waiting.isEmpty()) {
            return;
        }
        isQuerying = true;
        List<K> keys = waiting.keySet().stream().limit(MAX_KEYS_PER_QUERY).toList();
        List<Promise<Optional<V>>> answers = keys.stream().map(waiting::remove).toList();
        query.apply(keys).onComplete(found -> {
            isQuerying = false;
            startNextQuery();
            for (int i = 0; i < keys.size(); i++) {
                K key = keys.get(i);
                answers.get(i).handle(found.map(values -> Optional.ofNullable(values.get(key))));
            }
        });
    }
}
