package org.partita.server.hook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.core.cluster.HookEvent.EXECHOST_PERIODIC;
import static org.partita.core.cluster.HookEvent.EXECJOB_BEGIN;
import static org.partita.core.cluster.HookEvent.EXECJOB_END;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.job.Script;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.HookFailure;
import org.partita.core.wire.FromMom.HookReport;
import org.partita.server.StateMachineFixture;
import org.partita.server.hook.command.ImportHookProgram;

class MomHookFailureTrackerTest {
    private static final List<String> NODES = List.of("a", "b", "c");

    private final StateMachineFixture server = new StateMachineFixture();
    private final MomHookFailureTracker reports = new MomHookFailureTracker(server.writer);

    @BeforeEach
    void createHook() {
        server.addNodes("a", "b", "c");
        server.qmgr("create hook h event=\"exechost_periodic,execjob_begin,execjob_end\"");
        server.run(new ImportHookProgram(StateMachineFixture.ROOT, "h", Script.of("#!/bin/sh\n")));
    }

    @Test
    void aPeriodicHookIsFailingUntilItRunsWellOrIsDisabled() {
        NODES.forEach(node -> fail(node, EXECHOST_PERIODIC, null, null));
        server.advance(3600);
        reports.onReport("a", new HookReport("h", null, List.of()));
        assertThat(reports.failingHooks()).isEqualTo(Map.of("b", "hook h crashed", "c", "hook h crashed"));
        server.qmgr("set hook h enabled=false");
        assertThat(reports.failingHooks()).isEmpty();
    }

    @Test
    void aCheckThatFailsBringsNoNodeBack() {
        reports.onReport("a", new HookReport("h", "bad disk", List.of()));
        fail("a", EXECHOST_PERIODIC, null, null);
        assertThat(offline()).containsExactly("a");
    }

    @Test
    void aFailureAtAJobsBeginningCountsOnceTheJobStartsElsewhere() {
        long job = server.submitAndStart("", "", "a");
        fail("a", EXECJOB_BEGIN, job, "it crashed");
        server.endRun(job, EndCause.NOT_STARTED, -1);
        assertThat(offline()).isEmpty();
        assertThat(reports.failingHooks()).containsOnlyKeys("a");

        assertThat(server.propose(job, "b")).isEmpty();
        reports.onJobStarted(server.job(job));
        assertThat(offline()).containsExactly("a");
        assertThat(reports.failingHooks()).isEmpty();
    }

    @Test
    void jobsThatHaveNowhereElseToGoCostOneNode() {
        NODES.forEach(node ->
                fail(node, EXECJOB_BEGIN, server.submitAndStart("select=1:host=" + node, "", node), "it crashed"));
        assertThat(offline()).containsExactly("a");
    }

    @Test
    void theEndOfOneJobCostsOneNode() {
        long job = server.submitAndStart("select=3,place=scatter", "", "a", "b", "c");
        NODES.forEach(node -> fail(node, EXECJOB_END, job, "it crashed"));
        assertThat(offline()).containsExactly("a");
        assertThat(reports.failingHooks()).containsOnlyKeys("b", "c");
        server.advance(600);
        assertThat(reports.failingHooks()).isEmpty();
    }

    private void fail(String node, HookEvent event, @Nullable Long job, @Nullable String offline) {
        reports.onReport(node, new HookReport("h", offline, List.of(), new HookFailure(event, job, "crashed")));
    }

    private List<String> offline() {
        return server.view().nodes().filter(Node::isOffline).map(Node::name).toList();
    }
}
