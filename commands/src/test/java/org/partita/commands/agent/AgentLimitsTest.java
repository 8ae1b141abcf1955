package org.partita.commands.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class AgentLimitsTest {
    @Test
    void aUsersExtraTaskWaitsAndOtherUsersDoNot() {
        UserThreadLimiter turns = new UserThreadLimiter(1);
        List<String> ran = new ArrayList<>();
        turns.runOrEnqueue("alice", () -> {
            turns.runOrEnqueue("alice", () -> ran.add("second"));
            turns.runOrEnqueue("bob", () -> ran.add("bob"));
            ran.add("first");
        });
        turns.runOrEnqueue("alice", () -> ran.add("third"));
        assertThat(ran).containsExactly("bob", "first", "second", "third");
    }

    @Test
    void onlyLargeInputsCompeteForTheBudget() {
        AgentQuota agentQuota = new AgentQuota(100, 1);
        AgentQuota.CommandUsage large = agentQuota.newCommand();
        AgentQuota.CommandUsage small = agentQuota.newCommand();
        large.charge(AgentQuota.UNCOUNTED_BYTES + 75);
        small.charge(AgentQuota.UNCOUNTED_BYTES + 25);
        agentQuota.newCommand().charge(AgentQuota.UNCOUNTED_BYTES);
        assertThatThrownBy(() -> small.charge(1)).hasMessageContaining("busy");
        large.release();
        small.charge(50);
    }

    @Test
    void oneUserCannotTakeAllBytesOrCommands() {
        AgentQuota agentQuota = new AgentQuota(100, 2);
        List<AgentQuota.CommandUsage> alices =
                List.of(agentQuota.newCommand(), agentQuota.newCommand(), agentQuota.newCommand());
        alices.get(0).charge(AgentQuota.UNCOUNTED_BYTES + 75);
        alices.get(0).assignTo("alice");
        alices.get(1).assignTo("alice");
        assertThatThrownBy(() -> alices.get(1).charge(AgentQuota.UNCOUNTED_BYTES + 1))
                .hasMessageContaining("busy");
        assertThatThrownBy(() -> alices.get(2).assignTo("alice")).hasMessageContaining("already run 2 commands");
        AgentQuota.CommandUsage bobs = agentQuota.newCommand();
        bobs.assignTo("bob");
        bobs.charge(AgentQuota.UNCOUNTED_BYTES + 25);
        alices.forEach(AgentQuota.CommandUsage::close);
        AgentQuota.CommandUsage later = agentQuota.newCommand();
        later.assignTo("alice");
        later.charge(AgentQuota.UNCOUNTED_BYTES + 75);
    }

    @Test
    void groupsAreLookedUpAgainOnlyAfterAWhile() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
        List<String> groups = new ArrayList<>(List.of("users", "lab"));
        CallerResolver callerResolver = new CallerResolver("login", user -> List.copyOf(groups), now::get);
        assertThat(callerResolver.resolve("alice", "lab").groups())
                .as("the login group is the job's, also after newgrp")
                .containsExactly("users", "lab");
        groups.remove("lab");
        assertThat(callerResolver.resolve("alice", "users").groups()).containsExactly("users", "lab");
        now.set(now.get().plus(CallerResolver.CACHE_TTL).plusSeconds(1));
        assertThat(callerResolver.resolve("alice", "users").groups()).containsExactly("users");
    }
}
