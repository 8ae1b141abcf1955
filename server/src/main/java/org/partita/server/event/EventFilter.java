package org.partita.server.event;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.api.ClusterEvent;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.JobIds;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.reservation.ReservationIds;
import org.partita.server.config.command.ConfigPermissions;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.job.service.JobFinder;
import org.partita.server.state.ChangeAction;

/**
 * The events that a subscriber has asked for. An empty set matches everything.
 *
 * @param jobs an array among them also matches its subjobs
 */
record EventFilter(Set<String> kinds, Set<String> actions, Set<String> users, Set<Long> jobs) {
    private static final RestParameter<List<String>> KIND = RestParameter.of(
            "kind",
            someOf(Stream.concat(
                    Stream.of(ClusterEvent.JOB, ClusterEvent.RESERVATION),
                    Stream.of(ObjectKind.values()).map(ObjectKind::keyword))),
            "Events about these kinds of thing");
    private static final RestParameter<List<String>> ACTION = RestParameter.of(
            "action",
            someOf(Stream.of(ChangeAction.values())
                    .filter(ChangeAction::hasEvent)
                    .map(ChangeAction::text)),
            "Events with these actions");
    private static final RestParameter<List<String>> USER =
            RestParameter.of("user", AttributeType.LIST, "Of jobs, only these users'");
    private static final RestParameter<List<String>> JOB =
            RestParameter.of("job", AttributeType.LIST, "Of jobs, only these and their subjobs");
    static final List<RestParameter<?>> PARAMETERS = List.of(KIND, ACTION, USER, JOB);

    /** A request that names users or jobs but no kinds gets only job events. */
    static EventFilter of(RestExchange exchange) {
        Set<String> users = Set.copyOf(exchange.all(USER));
        Set<Long> jobs = exchange.all(JOB).stream().map(JobFinder::parseId).collect(Collectors.toSet());
        List<String> kinds =
                exchange.find(KIND).orElse(users.isEmpty() && jobs.isEmpty() ? List.of() : List.of(ClusterEvent.JOB));
        return new EventFilter(Set.copyOf(kinds), Set.copyOf(exchange.all(ACTION)), users, jobs);
    }

    /** Returns a test for the events that match this filter and that the subscriber may see. */
    Predicate<EventLogReader.OwnedEvent> visibleTo(JobVisibility reader) {
        return owned -> {
            ClusterEvent event = owned.event();
            if (!matches(kinds, event.kind()) || !matches(actions, event.action())) {
                return false;
            }
            String owner = Objects.requireNonNullElse(owned.owner(), "");
            if (event.kind().equals(ClusterEvent.RESERVATION)) {
                return reader.canSeeWorkOf(owner)
                        || reader.state()
                                .reservations()
                                .find(ReservationIds.parse(event.id()).orElse(-1))
                                .filter(reader::canSee)
                                .isPresent();
            }
            if (!event.kind().equals(ClusterEvent.JOB)) {
                return Stream.of(ObjectKind.values())
                        .noneMatch(kind -> !ConfigPermissions.canRead(reader.role(), kind)
                                && kind.keyword().equals(event.kind()));
            }
            return reader.canSeeWorkOf(owner)
                    && matches(users, owner)
                    && (jobs.isEmpty() || includesJob(JobFinder.parseId(event.id())));
        };
    }

    private boolean includesJob(long job) {
        return jobs.contains(job) || jobs.contains(JobIds.numberOf(job));
    }

    private static boolean matches(Set<String> wanted, String value) {
        return wanted.isEmpty() || wanted.contains(value);
    }

    private static AttributeType<List<String>> someOf(Stream<String> words) {
        List<String> known = words.toList();
        return AttributeType.LIST.requiring("some of " + String.join(", ", known), known::containsAll);
    }
}
