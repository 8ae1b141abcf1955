package org.partita.server.config.command;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.command.ApplyHookReport;
import org.partita.server.hook.command.ImportHookProgram;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.state.AuthenticatedCaller;

class HookConfigRulesTest {
    private static final String PROGRAM = "#!/bin/sh\nexit 0\n";

    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void createHooks() {
        server.addNodes("n1");
        for (String name : List.of("disk", "cable")) {
            server.qmgr("create hook " + name + " event=exechost_periodic");
            server.run(new ImportHookProgram(ROOT, name, Script.of(PROGRAM)));
        }
    }

    @Test
    void managersConfigureHooksButOnlyTheHostsAdministratorImportsThem() {
        server.qmgr("set server default managers=alice@head operators=bob@head");
        server.qmgr(ALICE, "set hook disk alarm=5");
        for (Runnable attempt : List.<Runnable>of(
                () -> server.qmgr(BOB, "set hook disk enabled=false"),
                () -> server.qmgr(BOB, "set hook missing enabled=false"),
                () -> server.run(new ImportHookProgram(ALICE, "disk", Script.of(PROGRAM))),
                () -> server.run(new ImportHookProgram(
                        new AuthenticatedCaller("root", List.of(), "login"), "disk", Script.of(PROGRAM))))) {
            assertThat(refusal(attempt).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
        }
        assertThat(periodic().get(1).timeoutSeconds()).isEqualTo(5);
    }

    @Test
    void hooksRunByOrderThenNameOnceEnabledAndImported() {
        server.qmgr("create hook empty event=exechost_periodic");
        assertThat(periodic()).map(Hook::name).containsExactly("cable", "disk");
        server.qmgr("set hook cable order=2");
        assertThat(periodic()).map(Hook::name).containsExactly("disk", "cable");
        server.qmgr("set hook disk enabled=false");
        assertThat(periodic()).map(Hook::name).containsExactly("cable");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"import pbs\n", "#!/usr/bin/python3\r\nimport os, pbs\r\n", "try:\n  from pbs.v1 import x\n"})
    void aPythonHookOfPbsIsRefused(String program) {
        assertThat(refusal(() -> server.run(new ImportHookProgram(ROOT, "disk", Script.of(program)))))
                .hasMessageContaining("docs/hooks.md");
    }

    @Test
    void aProgramIsKeptWithUnixLinesIfItCanBeExecuted() {
        String python = "#!/usr/bin/python3\nimport json, pbs_site\n";
        server.run(new ImportHookProgram(ROOT, "cable", Script.of("\uFEFF" + python.replace("\n", "\r\n"))));
        assertThat(periodic().get(0).program()).isEqualTo(Script.of(python));
        assertThat(refusal(() -> server.run(new ImportHookProgram(ROOT, "disk", Script.of("exit 0\n")))))
                .hasMessageContaining("#!");
        assertThat(refusal(() -> server.run(new ImportHookProgram(ROOT, "disk", Script.of(PROGRAM.repeat(20_000))))))
                .hasMessageContaining("at most 262144");
    }

    @Test
    void whatCannotWorkIsRefusedOrWarnedOf() {
        assertThat(refusal(() -> server.qmgr("create hook ../up"))).hasMessageContaining("name");
        assertThat(refusal(() -> server.qmgr("set hook disk event+=runjob"))).hasMessageContaining("queuejob");
        assertThat(refusal(() -> server.qmgr("set hook disk user=pbsuser"))).hasMessageContaining("pbsadmin");
        assertThat(server.qmgr(
                        "create hook q event=queuejob freq=5 fail_action=offline_vnodes,scheduler_restart_cycle"))
                .hasSize(3)
                .allMatch(warning -> warning.contains("no effect"));
    }

    @Test
    void aNodeIsOfflineWhileAnyHookSaysSo() {
        report("disk", "full: 99%, rising");
        report("cable", "loose");
        report("cable", null);
        assertThat(OfflineReasons.on(node()).reasons()).isEqualTo(Map.of("disk", "full: 99%, rising"));
        assertThat(node().acceptsJobs()).isFalse();
        report("disk", null);
        assertThat(node().acceptsJobs()).isTrue();
    }

    @Test
    void aHostsVnodesGoOfflineWithIt() {
        NodeHardware whole = requireNonNull(node().hardware());
        NodeHardware.DeviceCounts none = NodeHardware.DeviceCounts.NONE;
        List<NodeHardware.Vnode> vnodes = List.of(new NodeHardware.Vnode("n1[0]", 4, 1 << 30, none));
        NodeHardware divided =
                new NodeHardware("n1", "linux", 4, 0, 0, whole.version(), whole.life(), none, "", vnodes);
        server.run(new RegisterMom(new FromMom.Hello("n1", divided, List.of(), List.of())));
        report("disk", "full");
        assertThat(server.view().nodes()).hasSize(2).noneMatch(Node::acceptsJobs);
        report("disk", null);
        assertThat(server.view().nodes()).allMatch(Node::acceptsJobs);
    }

    @Test
    void aHookDoesNotBringBackWhatAPersonTookOffline() {
        report("disk", "full");
        server.qmgr("set node n1 state=offline");
        report("disk", null);
        assertThat(node().acceptsJobs()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"set node n1 state=free", "delete hook disk", "set hook disk enabled=false"})
    void aPersonCanOverruleAHook(String directive) {
        report("disk", "full");
        server.qmgr(directive);
        assertThat(node().acceptsJobs()).isTrue();
    }

    @Test
    void aLateReportOfADisabledHookIsDropped() {
        server.qmgr("set hook disk enabled=false");
        report("disk", "full");
        assertThat(node().acceptsJobs()).isTrue();
    }

    @Test
    void aBadResourceDoesNotHideAFault() {
        assertThat(report("disk", null, AttributeEdit.set("resources_available.ncpus", "2")))
                .isEmpty();
        assertThat(node().available().amount("ncpus")).isEqualTo(2);
        assertThat(report("disk", "full", AttributeEdit.set("resources_available.none", "2")))
                .hasSize(1);
        assertThat(node().acceptsJobs()).isFalse();
    }

    @Test
    void aMomCannotUndoAnAdminsOffline() {
        server.qmgr("set node n1 state=offline");
        Node offline = node();
        assertThat(report("disk", null, AttributeEdit.set("state", "free")))
                .singleElement()
                .asString()
                .contains("only its node's");
        assertThat(node()).isEqualTo(offline);
    }

    private List<String> report(String hook, @Nullable String offline, AttributeEdit... edits) {
        return server.run(new ApplyHookReport("n1", new FromMom.HookReport(hook, offline, List.of(edits))));
    }

    private Node node() {
        return server.view().node("n1").orElseThrow();
    }

    private List<Hook> periodic() {
        return Hook.forEvent(HookEvent.EXECHOST_PERIODIC, server.view().all(ObjectKind.HOOK));
    }
}
