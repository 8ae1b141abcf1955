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
 * Debounces one kind of problem into an alert that does not flap, and rate limits its messages. It counts only the
 * elapsed seconds that its caller reports, so neither a pause of the server nor a change of the clock raises or ends an
 * alert.
 */
final class AlertDebouncer {
    /** The minimum time between two messages that the alert is raised. */
    static final long MIN_MESSAGE_INTERVAL_SECONDS = 600;

    private static final int NAMES_IN_SUMMARY = 5;

    /** A problem that has lasted long enough to be part of the alert, and when it was last seen. */
    private record ConfirmedProblem(String detail, long lastSeenAt) {}

    private final AlertKind kind;
    private final long raiseDelaySeconds;
    private final long clearDelaySeconds;
    private final Map<String, Long> suspectedSince = new HashMap<>();
    private final Map<String, ConfirmedProblem> cases = new TreeMap<>();
    private Set<String> notifiedSubjects = Set.of();
    private @Nullable Alert alert;
    private long clockSeconds;
    private long quietUntil;

    /**
     * Creates a debouncer with no active alert.
     *
     * @param raiseDelaySeconds how long a problem must last without a break before it is raised
     * @param clearDelaySeconds how long it must then be absent before it is cleared
     */
    AlertDebouncer(AlertKind kind, long raiseDelaySeconds, long clearDelaySeconds) {
        this.kind = kind;
        this.raiseDelaySeconds = raiseDelaySeconds;
        this.clearDelaySeconds = clearDelaySeconds;
    }

    Optional<Alert> alert() {
        return Optional.ofNullable(alert);
    }

    /** Takes the current problems, keyed by subject, and returns the message to send, if one is due. */
    Optional<AlertMessage> update(Map<String, String> problems, long elapsed, long now) {
        clockSeconds += elapsed;
        suspectedSince.keySet().retainAll(problems.keySet());
        problems.forEach((subject, detail) -> {
            long since = suspectedSince.computeIfAbsent(subject, absent -> clockSeconds);
            if (clockSeconds - since >= raiseDelaySeconds || cases.containsKey(subject)) {
                cases.put(subject, new ConfirmedProblem(detail, clockSeconds));
            }
        });
        cases.values().removeIf(confirmedProblem -> clockSeconds - confirmedProblem.lastSeenAt() >= clearDelaySeconds);
        Alert before = alert;
        if (cases.isEmpty()) {
            boolean wasNotified = !notifiedSubjects.isEmpty();
            alert = null;
            notifiedSubjects = Set.of();
            return Optional.ofNullable(before)
                    .filter(ended -> wasNotified)
                    .map(ended -> new AlertMessage(AlertMessage.State.ENDED, ended));
        }
        alert = describe(before == null ? now : before.since());
        if (clockSeconds < quietUntil || notifiedSubjects.containsAll(cases.keySet())) {
            return Optional.empty();
        }
        notifiedSubjects = Set.copyOf(cases.keySet());
        quietUntil = clockSeconds + MIN_MESSAGE_INTERVAL_SECONDS;
        return Optional.of(new AlertMessage(AlertMessage.State.RAISED, alert));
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
                        .limit(Alert.MAX_CASES)
                        .map(each ->
                                new Alert.Case(each.getKey(), each.getValue().detail()))
                        .toList());
    }
}
