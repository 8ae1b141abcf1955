package org.partita.server.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.ROOT;
import static org.partita.server.StateMachineFixture.refusal;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.Change;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

class ConfigPermissionsTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void aliceManagesA() {
        server.addNodes("na");
        server.createQueue("qa", "partition=a");
        server.createQueue("qb", "partition=b");
        server.qmgr(
                "create sched sa partition=a",
                "create sched sb partition=b",
                "create sched shared partition=c,d",
                "create sched idle",
                "set node na partition=a",
                "set partition a managers=alice@*",
                "set partition c managers=alice@head");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set sched sa fair_share=true job_sort_formula=ncpus scheduling=true",
                "set queue qa Priority=200 max_run=[u:bob=1] acl_users=bob enabled=false",
                "create queue new queue_type=execution partition=a",
                "delete queue qa",
                "set partition a comment=ours"
            })
    void aPartitionsManagersChangeItsPolicyAndQueues(String line) {
        assertThat(refusal(() -> server.qmgr(BOB, line)).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
        List<Change> before = server.view().asChanges().toList();
        server.qmgr(ALICE, line);
        assertThat(server.view().asChanges().toList()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "set sched sa server_dyn_res=\"ncpus !/bin/true\"",
                "unset sched sa server_dyn_res",
                "set sched sa server_dyn_res_alarm=0",
                "set sched sa resources=ncpus",
                "set sched sa sched_priv=/etc",
                "set sched sa sched_log=/etc",
                "set sched sa sched_host=elsewhere",
                "set sched sa partition+=e",
                "set sched sb fair_share=true",
                "set sched shared fair_share=true",
                "set sched idle fair_share=true",
                "set sched default fair_share=true",
                "create sched mine partition=e",
                "delete sched sa",
                "set partition a managers+=bob@*",
                "set partition b comment=mine",
                "delete partition c",
                "set queue qa partition=b",
                "unset queue qa partition",
                "set queue qb partition=a",
                "set queue workq enabled=false",
                "create queue new queue_type=execution",
                "create queue new partition=a partition=b",
                "create queue new partition=a total_jobs=1",
                "delete queue qb",
                "set node na state=offline",
                "create access mine",
                "create resource mine",
                "set server default scheduling=false"
            })
    void andNothingElse(String line) {
        assertThat(refusal(() -> server.qmgr(ALICE, line)).code())
                .isIn(ErrorCode.UNAUTHORIZED, ErrorCode.READ_ONLY_ATTRIBUTE);
    }

    @Test
    void theServersDefaultQueueIsNotTheirsToDelete() {
        server.qmgr("set server default default_queue=qa");
        assertThat(refusal(() -> server.qmgr(ALICE, "delete queue qa")).hint()).contains("default_queue");
    }

    @Test
    void anOperatorGainsOnlyWithinThePartition() {
        server.qmgr("set server default operators=alice@*");
        server.qmgr(ALICE, "set sched sa fair_share=true");
        server.qmgr(ALICE, "set queue qb enabled=false");
        assertThat(refusal(() -> server.qmgr(ALICE, "set sched sb fair_share=true"))
                        .code())
                .isEqualTo(ErrorCode.READ_ONLY_ATTRIBUTE);
        assertThat(refusal(() -> server.qmgr(ALICE, "delete queue qb")).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
    }

    @Test
    void aSchedulersPolicyNeedsAllItsPartitions() {
        assertThat(changeableBy(ALICE)).containsExactly("sa");
        assertThat(changeableBy(BOB)).isEmpty();
        assertThat(changeableBy(ROOT)).hasSize(5);
        server.qmgr("set partition d managers=alice@*");
        assertThat(changeableBy(ALICE)).containsExactly("sa", "shared");
        assertThat(changeableBy(new AuthenticatedCaller("alice", List.of(), "laptop")))
                .containsExactly("sa");
    }

    private List<String> changeableBy(AuthenticatedCaller caller) {
        return server.view()
                .scheds()
                .filter(sched ->
                        ConfigPermissions.canChangePolicy(server.view(), server.writer.serverIdentity(), caller, sched))
                .map(Sched::name)
                .toList();
    }
}
