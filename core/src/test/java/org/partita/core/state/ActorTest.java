package org.partita.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ActorTest {
    @Test
    void eachActorIsStoredAndReadAsTheTextOfTheFirstRelease() {
        Map.of(
                        "server",
                        Actor.SERVER,
                        "alice@head",
                        new Actor.ByUser("alice", "head"),
                        "mom smith@example.org@head",
                        new Actor.ByUser("mom smith@example.org", "head"),
                        "sched default",
                        new Actor.BySched("default"),
                        "sched_priv of default",
                        new Actor.BySchedPriv("default"),
                        "mom node1",
                        new Actor.ByMom("node1"),
                        "hook health",
                        new Actor.ByHook("health"))
                .forEach((text, actor) -> {
                    assertThat(actor.text()).isEqualTo(text);
                    assertThat(Actor.parse(text)).isEqualTo(actor);
                });
    }
}
