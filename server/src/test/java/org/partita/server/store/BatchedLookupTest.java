package org.partita.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class BatchedLookupTest {
    private final List<List<Integer>> asked = new ArrayList<>();
    private final List<Promise<Map<Integer, String>>> queries = new ArrayList<>();
    private final BatchedLookup<Integer, String> batchedLookup = new BatchedLookup<>(keys -> {
        asked.add(keys);
        queries.add(Promise.promise());
        return queries.get(queries.size() - 1).future();
    });

    @Test
    void keysShareTheNextQueryAndNeverOneThatHasBegun() {
        Future<Optional<String>> early = batchedLookup.find(1);
        Future<Optional<String>> late = batchedLookup.find(1);
        Future<Optional<String>> other = batchedLookup.find(2);

        queries.get(0).complete(Map.of());
        queries.get(1).complete(Map.of(1, "stored meanwhile"));

        assertThat(asked).containsExactly(List.of(1), List.of(1, 2));
        assertThat(early.result()).isEmpty();
        assertThat(late.result()).contains("stored meanwhile");
        assertThat(other.result()).isEmpty();
    }

    @Test
    void aFailureReachesOnlyTheKeysOfItsQuery() {
        Future<Optional<String>> first = batchedLookup.find(1);
        Future<Optional<String>> second = batchedLookup.find(2);

        queries.get(0).fail("away");
        queries.get(1).complete(Map.of(2, "found"));

        assertThat(first.cause()).hasMessage("away");
        assertThat(second.result()).contains("found");
    }
}
