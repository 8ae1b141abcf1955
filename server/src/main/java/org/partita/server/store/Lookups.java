package org.partita.server.store;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Looks keys up, one query at a time. Those that are asked for during one query share the next. */
final class Lookups<K, V> {
    private static final int MOST_KEYS = 500;

    private final Function<List<K>, Future<Map<K, V>>> query;
    private final Map<K, Promise<Optional<V>>> waiting = new LinkedHashMap<>();
    private boolean isAsking;

    Lookups(Function<List<K>, Future<Map<K, V>>> query) {
        this.query = query;
    }

    /** The query that answers it begins after this call. */
    Future<Optional<V>> find(K key) {
        Future<Optional<V>> answer =
                waiting.computeIfAbsent(key, absent -> Promise.promise()).future();
        askNext();
        return answer;
    }

    private void askNext() {
        if (isAsking || waiting.isEmpty()) {
            return;
        }
        isAsking = true;
        List<K> keys = waiting.keySet().stream().limit(MOST_KEYS).toList();
        List<Promise<Optional<V>>> answers = keys.stream().map(waiting::remove).toList();
        query.apply(keys).onComplete(found -> {
            isAsking = false;
            askNext();
            for (int i = 0; i < keys.size(); i++) {
                K key = keys.get(i);
                answers.get(i).handle(found.map(values -> Optional.ofNullable(values.get(key))));
            }
        });
    }
}
