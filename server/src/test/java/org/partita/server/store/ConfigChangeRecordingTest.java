package org.partita.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.Hook;
import org.partita.core.job.Script;
import org.partita.core.json.Json;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.config.check.AttributeChange;
import org.partita.server.config.command.ImportSchedPriv;
import org.partita.server.hook.command.ApplyHookReport;
import org.partita.server.hook.command.ImportHookProgram;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.partition.command.AutoSchedulerLifecycle;

class ConfigChangeRecordingTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @Test
    void aChangeHasItsAuthorAndOldValueWhereverItLands() {
        server.qmgr("set server default operators=bob@head");
        assertThat(recorded(() -> server.qmgr(StateMachineFixture.BOB, "set server default scheduling=false")))
                .containsExactly("bob@head default scheduling True False");
        assertThat(recorded(() -> server.qmgr("delete queue workq")))
                .startsWith("root@head srv default_queue workq null", "root@head workq null null null")
                .contains("root@head workq started True null");
    }

    @Test
    void aSchedulersFilesAreTheirOwnAuthor() {
        FromSched.PolicyUpload files = new FromSched.PolicyUpload(
                List.of(new FromSched.Setting("backfill_depth", "7", "sched_config:1")), List.of(), null);
        assertThat(recorded(() -> server.run(new ImportSchedPriv("default", files))))
                .containsExactly("sched_priv of default default backfill_depth null 7");
    }

    @Test
    void whatTheClusterDoesByItselfIsNoConfiguration() {
        server.addNodes("a");
        server.qmgr(
                "set server default auto_sched=true", "create partition p", "create hook h event=exechost_periodic");
        importHook("true");
        assertThat(recorded(() -> {
                    server.run(new MarkNodesDown(List.of("a")));
                    server.addNodes("a");
                    server.run(new ApplyHookReport(
                            "a",
                            new FromMom.HookReport(
                                    "h", "hot", List.of(AttributeEdit.set("resources_available.ncpus", "2")))));
                    server.run(transaction -> {
                        AutoSchedulerLifecycle.createForPartition(transaction, "p");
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
        List<EventRow> events = server.store.batches().stream()
                .flatMap(batch -> EventRow.allOf(batch).stream())
                .toList();
        assertThat(events).noneMatch(eventRow -> Json.text(eventRow.detail()).contains("SECRET"));
        assertThat(((Hook) events.get(events.size() - 1).detail()).program().size())
                .isZero();
    }

    private void importHook(String line) {
        server.run(new ImportHookProgram(
                StateMachineFixture.ROOT, "h", new Script(("#!/bin/sh\n" + line).getBytes(UTF_8))));
    }

    private List<String> recorded(Runnable action) {
        int earlier = server.store.batches().size();
        action.run();
        return server.store.batches().stream()
                .skip(earlier)
                .flatMap(batch -> batch.entries().stream())
                .flatMap(entry -> entry.records(AttributeChange.class).stream()
                        .map(each -> String.join(
                                " ", entry.actor().text(), each.name(), each.attribute(), each.before(), each.after())))
                .toList();
    }
}
