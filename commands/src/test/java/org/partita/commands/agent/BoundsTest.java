package org.partita.commands.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class BoundsTest {
    @Test
    void aUsersExtraTaskWaitsAndOtherUsersDoNot() {
        UserThreads turns = new UserThreads(1);
        List<String> ran = new ArrayList<>();
        turns.take("alice", () -> {
            turns.take("alice", () -> ran.add("second"));
            turns.take("bob", () -> ran.add("bob"));
            ran.add("first");
        });
        turns.take("alice", () -> ran.add("third"));
        assertThat(ran).containsExactly("bob", "first", "second", "third");
    }

    @Test
    void onlyLargeInputsCompeteForTheBudget() {
        Budget budget = new Budget(100, 1);
        Budget.Share large = budget.share();
        Budget.Share small = budget.share();
        large.charge(Budget.FREE_BYTES + 75);
        small.charge(Budget.FREE_BYTES + 25);
        budget.share().charge(Budget.FREE_BYTES);
        assertThatThrownBy(() -> small.charge(1)).hasMessageContaining("busy");
        large.release();
        small.charge(50);
    }

    @Test
    void oneUserCannotTakeAllBytesOrCommands() {
        Budget budget = new Budget(100, 2);
        List<Budget.Share> alices = List.of(budget.share(), budget.share(), budget.share());
        alices.get(0).charge(Budget.FREE_BYTES + 75);
        alices.get(0).belongsTo("alice");
        alices.get(1).belongsTo("alice");
        assertThatThrownBy(() -> alices.get(1).charge(Budget.FREE_BYTES + 1)).hasMessageContaining("busy");
        assertThatThrownBy(() -> alices.get(2).belongsTo("alice")).hasMessageContaining("already run 2 commands");
        Budget.Share bobs = budget.share();
        bobs.belongsTo("bob");
        bobs.charge(Budget.FREE_BYTES + 25);
        alices.forEach(Budget.Share::close);
        Budget.Share later = budget.share();
        later.belongsTo("alice");
        later.charge(Budget.FREE_BYTES + 75);
    }

    @Test
    void groupsAreLookedUpAgainOnlyAfterAWhile() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        List<String> groups = new ArrayList<>(List.of("users", "lab"));
        Callers callers = new Callers("login", user -> List.copyOf(groups), now::get);
        assertThat(callers.of("alice", "lab").groups())
                .as("the login group is the job's, also after newgrp")
                .containsExactly("users", "lab");
        groups.remove("lab");
        assertThat(callers.of("alice", "users").groups()).containsExactly("users", "lab");
        now.set(now.get().plus(Callers.KEPT).plusSeconds(1));
        assertThat(callers.of("alice", "users").groups()).containsExactly("users");
    }
}
