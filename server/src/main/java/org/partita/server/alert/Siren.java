package org.partita.server.alert;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;

/**
 * Turns what is seen of one kind of trouble into an alert that neither flaps nor floods. It counts the seconds that it
 * is told of, so that neither a pause of the server nor a change of the clock raises or ends anything.
 */
final class Siren {
    /** The least time between two notices that it is in force. */
    static final long NOTICE_GAP_SECONDS = 600;

    private static final int NAMES_IN_SUMMARY = 5;

    /** A subject that has been in trouble for long enough, and when it last was. */
    private record Sighting(String detail, long at) {}

    private final AlertKind kind;
    private final long patience;
    private final long linger;
    private final Map<String, Long> suspectedSince = new HashMap<>();
    private final Map<String, Sighting> cases = new TreeMap<>();
    private Set<String> told = Set.of();
    private @Nullable Alert alert;
    private long seconds;
    private long quietUntil;

    /**
     * Makes one that is silent.
     *
     * @param patience the seconds that trouble must last without a break
     * @param linger the seconds that it must then stay away
     */
    Siren(AlertKind kind, long patience, long linger) {
        this.kind = kind;
        this.patience = patience;
        this.linger = linger;
    }

    Optional<Alert> alert() {
        return Optional.ofNullable(alert);
    }

    /** Takes what is wrong now, by subject, and gives what people should hear of. */
    Optional<Bulletin> see(Map<String, String> troubles, long elapsed, long now) {
        seconds += elapsed;
        suspectedSince.keySet().retainAll(troubles.keySet());
        troubles.forEach((subject, detail) -> {
            long since = suspectedSince.computeIfAbsent(subject, absent -> seconds);
            if (seconds - since >= patience || cases.containsKey(subject)) {
                cases.put(subject, new Sighting(detail, seconds));
            }
        });
        cases.values().removeIf(sighting -> seconds - sighting.at() >= linger);
        Alert before = alert;
        if (cases.isEmpty()) {
            boolean wasTold = !told.isEmpty();
            alert = null;
            told = Set.of();
            return Optional.ofNullable(before)
                    .filter(ended -> wasTold)
                    .map(ended -> new Bulletin(Bulletin.State.ENDED, ended));
        }
        alert = describe(before == null ? now : before.since());
        if (seconds < quietUntil || told.containsAll(cases.keySet())) {
            return Optional.empty();
        }
        told = Set.copyOf(cases.keySet());
        quietUntil = seconds + NOTICE_GAP_SECONDS;
        return Optional.of(new Bulletin(Bulletin.State.RAISED, alert));
    }

    private Alert describe(long since) {
        String names = cases.keySet().stream().limit(NAMES_IN_SUMMARY).collect(Collectors.joining(", "));
        int more = cases.size() - NAMES_IN_SUMMARY;
        return new Alert(
                kind,
                kind.severity(),
                since,
                kind.heading() + ": " + names + (more > 0 ? " and " + more + " more" : ""),
                kind.remedy(),
                cases.size(),
                cases.entrySet().stream()
                        .limit(Alert.MOST_CASES)
                        .map(each ->
                                new Alert.Case(each.getKey(), each.getValue().detail()))
                        .toList());
    }
}
