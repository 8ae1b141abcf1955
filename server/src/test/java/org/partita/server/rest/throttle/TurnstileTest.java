package org.partita.server.rest.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.server.rest.throttle.Turnstile.Bound;
import org.partita.server.rest.throttle.Turnstile.Ticket;

class TurnstileTest {
    private final List<String> admitted = new ArrayList<>();
    private final Map<String, Ticket> tickets = new HashMap<>();

    /** The name's first letter is its user. */
    private void enter(Turnstile turnstile, long weight, String... names) {
        for (String name : names) {
            Ticket ticket = turnstile.enter(name.substring(0, 1), weight);
            tickets.put(name, ticket);
            ticket.admitted().onSuccess(in -> admitted.add(name));
        }
    }

    private void leave(String... names) {
        Stream.of(names).map(tickets::get).forEach(Ticket::leave);
    }

    @Test
    void aUsersLineHoldsUpNobodyElseAndHasAnEnd() {
        Turnstile turnstile = new Turnstile("reads", Bound.each(2), new Bound(2, 3));
        enter(turnstile, 1, "a1", "a2", "a3", "a4", "b1", "b2", "b3");
        assertThat(admitted).containsExactly("a1", "a2", "b1", "b2");
        assertThatThrownBy(() -> enter(turnstile, 1, "a5")).hasMessageContaining("you have too many reads");
        assertThatThrownBy(() -> enter(turnstile, 1, "b4")).hasMessageContaining("too many reads");
        enter(turnstile, 1, "c1");
        leave("a3", "a1");
        assertThat(admitted).endsWith("c1", "a4");
    }

    @Test
    void linesTakeTurnsAtWhatIsShared() {
        Turnstile turnstile = new Turnstile("bytes", new Bound(10, 1), Bound.each(10));
        enter(turnstile, 1, "a1", "a2", "a3", "a4", "b1", "b2", "c1");
        for (int i = 0; i < admitted.size(); i++) {
            leave(admitted.get(i));
        }
        assertThat(admitted).containsExactly("a1", "a2", "b1", "c1", "a3", "b2", "a4");
    }

    @Test
    void oneThatIsLargerThanTheRoomGoesAloneAndIsNotPassed() {
        Turnstile turnstile = new Turnstile("bytes", new Bound(5, 10), Bound.each(10));
        enter(turnstile, 1, "a1");
        enter(turnstile, 99, "b1");
        enter(turnstile, 1, "c1");
        leave("a1");
        assertThat(admitted).containsExactly("a1", "b1");
        tickets.get("b1").keep(9);
        assertThat(admitted).endsWith("c1");
    }

    @Test
    void aLongLineThatLeavesAtOnceNeedsNoStack() {
        Turnstile turnstile = new Turnstile("reads", Bound.each(1), Bound.each(100_000));
        Ticket first = turnstile.enter("a", 1);
        for (int i = 0; i < 100_000; i++) {
            Ticket ticket = turnstile.enter("a", 1);
            ticket.admitted().onSuccess(in -> ticket.leave());
        }
        first.leave();
        assertThat(turnstile.isIdle()).isTrue();
    }

    @Test
    void randomTrafficKeepsTheBoundsAndLeavesNothing() {
        record Entry(String user, long weight, Ticket ticket) {}
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            Turnstile turnstile = new Turnstile("bytes", new Bound(6, 10), new Bound(300, 300));
            List<Entry> open = new ArrayList<>();
            for (int step = 0; step < 300 || !open.isEmpty(); step++) {
                if (step < 300 && (open.isEmpty() || random.nextInt(5) < 3)) {
                    String user = "u" + random.nextInt(4);
                    long weight = 1L + random.nextInt(6);
                    open.add(new Entry(user, weight, turnstile.enter(user, weight)));
                } else {
                    open.remove(random.nextInt(open.size())).ticket().leave();
                }
                Map<String, Long> held = open.stream()
                        .filter(entry -> entry.ticket().admitted().isComplete())
                        .collect(Collectors.toMap(Entry::user, Entry::weight, Long::sum));
                assertThat(held.values()).as("seed %d", seed).allMatch(sum -> sum <= 6);
                assertThat(held.values().stream().mapToLong(sum -> sum).sum()).isBetween(open.isEmpty() ? 0L : 1L, 10L);
            }
            assertThat(turnstile.isIdle()).isTrue();
        }
    }
}
