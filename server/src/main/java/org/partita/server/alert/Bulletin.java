package org.partita.server.alert;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.Alert;

/** News of an alert, for mail and the webhook. */
public record Bulletin(State state, Alert alert) {
    /** An alert is raised again when it has spread. */
    public enum State {
        RAISED,
        ENDED
    }

    String headline(String server) {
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
