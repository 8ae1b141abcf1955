package org.partita.server.link;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.partita.core.error.ErrorCode;
import org.partita.core.stream.StreamResult;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/**
 * The stream requests that one mom has not answered yet. They need no timeout here, because the mom answers each in
 * time unless its link breaks.
 */
final class MomStreamRequests {
    private static final int MAX_PENDING = 20_000;

    private final Consumer<ToMom> mom;
    private final Map<Long, Promise<StreamResult>> pending = new HashMap<>();
    private long lastId;

    MomStreamRequests(Consumer<ToMom> mom) {
        this.mom = mom;
    }

    Future<StreamResult> send(LongFunction<ToMom.StreamRequest> question) {
        if (pending.size() >= MAX_PENDING) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.because("the node has too many streams"));
        }
        Promise<StreamResult> answer = Promise.promise();
        pending.put(++lastId, answer);
        mom.accept(question.apply(lastId));
        return answer.future();
    }

    void onResponse(FromMom.StreamResponse streamResponse) {
        Optional.ofNullable(pending.remove(streamResponse.id()))
                .ifPresent(asker -> asker.complete(streamResponse.result()));
    }

    void failAll() {
        List<Promise<StreamResult>> askers = List.copyOf(pending.values());
        pending.clear();
        askers.forEach(asker -> asker.fail(ErrorCode.UNAVAILABLE.because("the link to the node broke")));
    }
}
