package org.partita.server.link;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The handlers for each type of message on a link. Those of one type run in the order in which they were added. */
final class MessageHandlers<S, M> {
    private final Map<Class<?>, List<BiConsumer<S, M>>> byType = new HashMap<>();

    <T extends M> void add(Class<T> type, BiConsumer<S, T> handler) {
        byType.computeIfAbsent(type, first -> new ArrayList<>())
                .add((session, message) -> handler.accept(session, type.cast(message)));
    }

    void dispatch(S session, M message) {
        handlersOf(message.getClass()).forEach(handler -> handler.accept(session, message));
    }

    /** Throws unless every message of a sealed interface has a handler. */
    void requireAll(Class<?> type) {
        if (type.isSealed()) {
            List.of(type.getPermittedSubclasses()).forEach(this::requireAll);
        } else {
            handlersOf(type);
        }
    }

    private List<BiConsumer<S, M>> handlersOf(Class<?> type) {
        List<BiConsumer<S, M>> handlers = byType.get(type);
        if (handlers == null) {
            throw new IllegalStateException("no feature handles the message " + type.getName());
        }
        return handlers;
    }
}
