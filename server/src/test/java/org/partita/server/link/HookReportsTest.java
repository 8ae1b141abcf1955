package org.partita.server.link;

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
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.HookFailure;
import org.partita.core.wire.FromMom.HookReport;
import org.partita.server.TestServer;
import org.partita.server.machine.config.ImportHook;

class HookReportsTest {
    private static final List<String> NODES = List.of("a", "b", "c");

    private final TestServer server = new TestServer();
    private final HookReports reports = new HookReports(server.writer);

    @BeforeEach
    void createHook() {
        server.nodes("a", "b", "c");
        server.qmgr("create hook h event=\"exechost_periodic,execjob_begin,execjob_end\"");
        server.run(new ImportHook(TestServer.ROOT, "h", Script.of("#!/bin/sh\n")));
    }

    @Test
    void aPeriodicHookIsFailingUntilItRunsWellOrIsDisabled() {
        NODES.forEach(node -> fail(node, EXECHOST_PERIODIC, null, null));
        server.advance(3600);
        reports.reported("a", new HookReport("h", null, List.of()));
        assertThat(reports.failing()).isEqualTo(Map.of("b", "hook h crashed", "c", "hook h crashed"));
        server.qmgr("set hook h enabled=false");
        assertThat(reports.failing()).isEmpty();
    }

    @Test
    void aCheckThatFailsBringsNoNodeBack() {
        reports.reported("a", new HookReport("h", "bad disk", List.of()));
        fail("a", EXECHOST_PERIODIC, null, null);
        assertThat(offline()).containsExactly("a");
    }

    @Test
    void aFailureAtAJobsBeginningCountsOnceTheJobStartsElsewhere() {
        long job = server.running("", "", "a");
        fail("a", EXECJOB_BEGIN, job, "it crashed");
        server.end(job, Cause.NOT_STARTED, -1);
        assertThat(offline()).isEmpty();
        assertThat(reports.failing()).containsOnlyKeys("a");

        assertThat(server.propose(job, "b")).isEmpty();
        reports.started(server.job(job));
        assertThat(offline()).containsExactly("a");
        assertThat(reports.failing()).isEmpty();
    }

    @Test
    void jobsThatHaveNowhereElseToGoCostOneNode() {
        NODES.forEach(
                node -> fail(node, EXECJOB_BEGIN, server.running("select=1:host=" + node, "", node), "it crashed"));
        assertThat(offline()).containsExactly("a");
    }

    @Test
    void theEndOfOneJobCostsOneNode() {
        long job = server.running("select=3,place=scatter", "", "a", "b", "c");
        NODES.forEach(node -> fail(node, EXECJOB_END, job, "it crashed"));
        assertThat(offline()).containsExactly("a");
        assertThat(reports.failing()).containsOnlyKeys("b", "c");
        server.advance(600);
        assertThat(reports.failing()).isEmpty();
    }

    private void fail(String node, HookEvent event, @Nullable Long job, @Nullable String offline) {
        reports.reported(node, new HookReport("h", offline, List.of(), new HookFailure(event, job, "crashed")));
    }

    private List<String> offline() {
        return server.view().nodes().filter(Node::isOffline).map(Node::name).toList();
    }
}
