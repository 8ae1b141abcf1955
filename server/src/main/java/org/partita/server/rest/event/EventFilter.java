package org.partita.server.rest.event;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ClusterEvent;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Kind;
import org.partita.core.job.JobIds;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.ReservationIds;
import org.partita.server.machine.Action;
import org.partita.server.machine.config.Authority;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.job.JobFinder;
import org.partita.server.store.EventLog;

/**
 * Which events a reader has asked for. An empty list stands for all.
 *
 * @param jobs an array among them stands for its subjobs too
 */
record EventFilter(Set<String> kinds, Set<String> actions, Set<String> users, Set<Long> jobs) {
    private static final Parameter<List<String>> KIND = Parameter.of(
            "kind",
            someOf(Stream.concat(
                    Stream.of(ClusterEvent.JOB, ClusterEvent.RESERVATION),
                    Stream.of(Kind.values()).map(Kind::word))),
            "Events about these kinds of thing");
    private static final Parameter<List<String>> ACTION = Parameter.of(
            "action",
            someOf(Stream.of(Action.values()).filter(Action::isEvent).map(Action::text)),
            "Events with these actions");
    private static final Parameter<List<String>> USER =
            Parameter.of("user", AttributeType.LIST, "Of jobs, only these users'");
    private static final Parameter<List<String>> JOB =
            Parameter.of("job", AttributeType.LIST, "Of jobs, only these and their subjobs");
    static final List<Parameter<?>> PARAMETERS = List.of(KIND, ACTION, USER, JOB);

    /** Whoever names users or jobs, and no kinds, wants only jobs. */
    static EventFilter of(Exchange exchange) {
        Set<String> users = Set.copyOf(exchange.all(USER));
        Set<Long> jobs = exchange.all(JOB).stream().map(JobFinder::number).collect(Collectors.toSet());
        List<String> kinds =
                exchange.find(KIND).orElse(users.isEmpty() && jobs.isEmpty() ? List.of() : List.of(ClusterEvent.JOB));
        return new EventFilter(Set.copyOf(kinds), Set.copyOf(exchange.all(ACTION)), users, jobs);
    }

    /** Those of them that the reader may see. */
    Predicate<EventLog.Logged> seenBy(JobVisibility reader) {
        return logged -> {
            ClusterEvent event = logged.event();
            if (!has(kinds, event.kind()) || !has(actions, event.action())) {
                return false;
            }
            String owner = Objects.requireNonNullElse(logged.owner(), "");
            if (event.kind().equals(ClusterEvent.RESERVATION)) {
                return reader.seesWorkOf(owner)
                        || reader.state()
                                .reservations()
                                .find(ReservationIds.number(event.id()).orElse(-1))
                                .filter(reader::sees)
                                .isPresent();
            }
            if (!event.kind().equals(ClusterEvent.JOB)) {
                return Stream.of(Kind.values())
                        .noneMatch(kind -> !Authority.reads(reader.role(), kind)
                                && kind.word().equals(event.kind()));
            }
            return reader.seesWorkOf(owner)
                    && has(users, owner)
                    && (jobs.isEmpty() || names(JobFinder.number(event.id())));
        };
    }

    private boolean names(long job) {
        return jobs.contains(job) || jobs.contains(JobIds.numberOf(job));
    }

    private static boolean has(Set<String> wanted, String value) {
        return wanted.isEmpty() || wanted.contains(value);
    }

    private static AttributeType<List<String>> someOf(Stream<String> words) {
        List<String> known = words.toList();
        return AttributeType.LIST.requiring("some of " + String.join(", ", known), known::containsAll);
    }
}
