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
import org.partita.core.stream.Result;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.ToMom;

/** The moves on streams that one mom has yet to answer. It answers each in time, unless its link breaks. */
final class MomQuestions {
    private static final int MOST_OPEN = 20_000;

    private final Consumer<ToMom> mom;
    private final Map<Long, Promise<Result>> open = new HashMap<>();
    private long lastId;

    MomQuestions(Consumer<ToMom> mom) {
        this.mom = mom;
    }

    Future<Result> ask(LongFunction<ToMom.OnStream> question) {
        if (open.size() >= MOST_OPEN) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.because("the node has too many streams"));
        }
        Promise<Result> answer = Promise.promise();
        open.put(++lastId, answer);
        mom.accept(question.apply(lastId));
        return answer.future();
    }

    void answered(FromMom.Answer answer) {
        Optional.ofNullable(open.remove(answer.id())).ifPresent(asker -> asker.complete(answer.result()));
    }

    void abandon() {
        List<Promise<Result>> askers = List.copyOf(open.values());
        open.clear();
        askers.forEach(asker -> asker.fail(ErrorCode.UNAVAILABLE.because("the link to the node broke")));
    }
}
