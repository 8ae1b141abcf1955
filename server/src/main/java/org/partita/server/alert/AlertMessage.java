package org.partita.server.alert;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Alert;

/** A message that an alert was raised or has ended, sent by mail and to the webhook. */
public record AlertMessage(State state, Alert alert) {
    /** RAISED is sent again when an alert has spread to more subjects. */
    public enum State {
        RAISED,
        ENDED
    }

    String subject(String server) {
        return "Partita " + server + " " + (state == State.ENDED ? state : alert.severity()) + ": " + alert.summary();
    }

    List<String> lines() {
        return state == State.ENDED
                ? List.of("This alert has ended.")
                : Stream.concat(
                                alert.cases().stream().map(each -> each.subject() + ": " + each.detail()),
                                Stream.of("", alert.remedy()))
                        .toList();
    }
}
