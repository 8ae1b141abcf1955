package org.partita.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Hook;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.TestServer;
import org.partita.server.machine.auto.Deputies;
import org.partita.server.machine.config.ImportFiles;
import org.partita.server.machine.config.ImportHook;
import org.partita.server.machine.node.HookReported;
import org.partita.server.machine.node.MomsLeft;

class AmendmentTest {
    private final TestServer server = new TestServer();

    @Test
    void aChangeHasItsAuthorAndOldValueWhereverItLands() {
        server.qmgr("set server default operators=bob@head");
        assertThat(recorded(() -> server.qmgr(TestServer.BOB, "set server default scheduling=false")))
                .containsExactly("bob@head default scheduling True False");
        assertThat(recorded(() -> server.qmgr("delete queue workq")))
                .startsWith("root@head srv default_queue workq null", "root@head workq null null null")
                .contains("root@head workq started True null");
    }

    @Test
    void aSchedulersFilesAreTheirOwnAuthor() {
        FromSched.Upload files = new FromSched.Upload(
                List.of(new FromSched.Setting("backfill_depth", "7", "sched_config:1")), List.of(), null);
        assertThat(recorded(() -> server.run(new ImportFiles("default", files))))
                .containsExactly("sched_priv of default default backfill_depth null 7");
    }

    @Test
    void whatTheClusterDoesByItselfIsNoConfiguration() {
        server.nodes("a");
        server.qmgr(
                "set server default auto_sched=true", "create partition p", "create hook h event=exechost_periodic");
        importHook("true");
        assertThat(recorded(() -> {
                    server.run(new MomsLeft(List.of("a")));
                    server.nodes("a");
                    server.run(new HookReported(
                            "a",
                            new FromMom.HookReport("h", "hot", List.of(Edit.set("resources_available.ncpus", "2")))));
                    server.run(step -> {
                        Deputies.standIn(step, "p");
                        return true;
                    });
                }))
                .isEmpty();
        assertThat(server.view().node("a").orElseThrow().isOffline()).isTrue();
        assertThat(server.view().sched("auto.p")).isPresent();
    }

    @Test
    void secretsReachNeitherTheRecordNorTheEvents() {
        server.qmgr(
                "set server default alert_webhook=https://me:SECRET@localhost/SECRET1",
                "create hook h",
                "set server default power_wake_command=\"/bin/wake -P SECRET\"");
        List<String> lines = recorded(() -> {
            server.qmgr("set server default alert_webhook=https://localhost?SECRET2 mailer=smtp://SECRET@localhost");
            importHook("SECRET");
        });
        assertThat(lines)
                .hasSize(3)
                .startsWith(
                        "root@head srv alert_webhook https://localhost:443/*** https://localhost:443/***",
                        "root@head srv mailer null smtp://***@localhost");
        assertThat(lines.get(2)).matches("root@head h program null 16 bytes, \\p{XDigit}{64}");
        List<Event> events = server.store.batches().stream()
                .flatMap(batch -> Event.allOf(batch).stream())
                .toList();
        assertThat(events).noneMatch(event -> Json.text(event.detail()).contains("SECRET"));
        assertThat(((Hook) events.get(events.size() - 1).detail()).program().size())
                .isZero();
    }

    private void importHook(String line) {
        server.run(new ImportHook(TestServer.ROOT, "h", new Script(("#!/bin/sh\n" + line).getBytes(UTF_8))));
    }

    private List<String> recorded(Runnable action) {
        int earlier = server.store.batches().size();
        action.run();
        return server.store.batches().stream()
                .skip(earlier)
                .flatMap(batch -> batch.entries().stream())
                .flatMap(entry -> entry.amendments().stream()
                        .map(each -> String.join(
                                " ", entry.actor(), each.name(), each.attribute(), each.before(), each.after())))
                .toList();
    }
}
