package org.partita.server.http.throttle;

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
import org.partita.server.http.throttle.FairSemaphore.Limits;
import org.partita.server.http.throttle.FairSemaphore.Permit;

class FairSemaphoreTest {
    private final List<String> admitted = new ArrayList<>();
    private final Map<String, Permit> tickets = new HashMap<>();

    /** The first letter of the request's name is its user. */
    private void enter(FairSemaphore fairSemaphore, long weight, String... names) {
        for (String name : names) {
            Permit permit = fairSemaphore.acquire(name.substring(0, 1), weight);
            tickets.put(name, permit);
            permit.admitted().onSuccess(in -> admitted.add(name));
        }
    }

    private void leave(String... names) {
        Stream.of(names).map(tickets::get).forEach(Permit::release);
    }

    @Test
    void aUsersLineHoldsUpNobodyElseAndHasAnEnd() {
        FairSemaphore fairSemaphore = new FairSemaphore("reads", Limits.perUser(2), new Limits(2, 3));
        enter(fairSemaphore, 1, "a1", "a2", "a3", "a4", "b1", "b2", "b3");
        assertThat(admitted).containsExactly("a1", "a2", "b1", "b2");
        assertThatThrownBy(() -> enter(fairSemaphore, 1, "a5")).hasMessageContaining("you have too many reads");
        assertThatThrownBy(() -> enter(fairSemaphore, 1, "b4")).hasMessageContaining("too many reads");
        enter(fairSemaphore, 1, "c1");
        leave("a3", "a1");
        assertThat(admitted).endsWith("c1", "a4");
    }

    @Test
    void linesTakeTurnsAtWhatIsShared() {
        FairSemaphore fairSemaphore = new FairSemaphore("bytes", new Limits(10, 1), Limits.perUser(10));
        enter(fairSemaphore, 1, "a1", "a2", "a3", "a4", "b1", "b2", "c1");
        for (int i = 0; i < admitted.size(); i++) {
            leave(admitted.get(i));
        }
        assertThat(admitted).containsExactly("a1", "a2", "b1", "c1", "a3", "b2", "a4");
    }

    @Test
    void oneThatIsLargerThanTheRoomGoesAloneAndIsNotPassed() {
        FairSemaphore fairSemaphore = new FairSemaphore("bytes", new Limits(5, 10), Limits.perUser(10));
        enter(fairSemaphore, 1, "a1");
        enter(fairSemaphore, 99, "b1");
        enter(fairSemaphore, 1, "c1");
        leave("a1");
        assertThat(admitted).containsExactly("a1", "b1");
        tickets.get("b1").shrinkTo(9);
        assertThat(admitted).endsWith("c1");
    }

    @Test
    void aLongLineThatLeavesAtOnceNeedsNoStack() {
        FairSemaphore fairSemaphore = new FairSemaphore("reads", Limits.perUser(1), Limits.perUser(100_000));
        Permit first = fairSemaphore.acquire("a", 1);
        for (int i = 0; i < 100_000; i++) {
            Permit permit = fairSemaphore.acquire("a", 1);
            permit.admitted().onSuccess(in -> permit.release());
        }
        first.release();
        assertThat(fairSemaphore.isIdle()).isTrue();
    }

    @Test
    void randomTrafficKeepsTheBoundsAndLeavesNothing() {
        record Entry(String user, long weight, Permit permit) {}
        for (int seed = 0; seed < 100; seed++) {
            Random random = new Random(seed);
            FairSemaphore fairSemaphore = new FairSemaphore("bytes", new Limits(6, 10), new Limits(300, 300));
            List<Entry> open = new ArrayList<>();
            for (int step = 0; step < 300 || !open.isEmpty(); step++) {
                if (step < 300 && (open.isEmpty() || random.nextInt(5) < 3)) {
                    String user = "u" + random.nextInt(4);
                    long weight = 1L + random.nextInt(6);
                    open.add(new Entry(user, weight, fairSemaphore.acquire(user, weight)));
                } else {
                    open.remove(random.nextInt(open.size())).permit().release();
                }
                Map<String, Long> held = open.stream()
                        .filter(entry -> entry.permit().admitted().isComplete())
                        .collect(Collectors.toMap(Entry::user, Entry::weight, Long::sum));
                assertThat(held.values()).as("seed %d", seed).allMatch(sum -> sum <= 6);
                assertThat(held.values().stream().mapToLong(sum -> sum).sum()).isBetween(open.isEmpty() ? 0L : 1L, 10L);
            }
            assertThat(fairSemaphore.isIdle()).isTrue();
        }
    }
}
