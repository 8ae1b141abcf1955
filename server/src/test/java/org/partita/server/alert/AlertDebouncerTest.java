package org.partita.server.alert;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;

class AlertDebouncerTest {
    private final AlertDebouncer alertDebouncer = new AlertDebouncer(AlertKind.NODE_DOWN, 60, 30);
    private final List<AlertMessage> news = new ArrayList<>();

    @Test
    void shortTroublesDoNotAddUp() {
        for (int i = 0; i < 20; i++) {
            see(55, "a");
            see(5);
        }
        assertThat(news).isEmpty();
    }

    @Test
    void shortBreaksDoNotEndIt() {
        see(65, "a");
        for (int i = 0; i < 100; i++) {
            see(25);
            see(5, "a");
        }
        see(30);
        assertThat(news)
                .extracting(AlertMessage::state)
                .containsExactly(AlertMessage.State.RAISED, AlertMessage.State.ENDED);
    }

    @Test
    void aSlowFlapIsToldOnceInTenMinutes() {
        for (int i = 0; i < 30; i++) {
            see(70, "a");
            see(50);
        }
        assertThat(news).hasSize(12);
    }

    @Test
    void aSpreadIsShownAtOnceAndToldLaterInOneMessage() {
        see(65, "n0");
        String[] all = IntStream.range(0, 1000).mapToObj(i -> "n" + i).toArray(String[]::new);
        see(65, all);
        assertThat(alertDebouncer.alert().orElseThrow().summary())
                .isEqualTo("Nodes are down: n0, n1, n10, n100, n101 and 995 more");
        assertThat(news).hasSize(1);
        see(3000, all);
        assertThat(news).extracting(each -> each.alert().cases().size()).containsExactly(1, Alert.MAX_CASES);
    }

    private void see(int seconds, String... subjects) {
        Map<String, String> troubles = Stream.of(subjects).collect(Collectors.toMap(name -> name, name -> "down"));
        for (int i = 0; i < seconds; i += 5) {
            alertDebouncer.update(troubles, 5, 0).ifPresent(news::add);
        }
    }
}
