package org.partita.server.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.BOB;
import static org.partita.server.StateMachineFixture.refusal;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.server.StateMachineFixture;

class ConfigureObjectTest {
    private final StateMachineFixture server = new StateMachineFixture();

    @BeforeEach
    void partition() {
        server.addNodes("busy", "tied", "spare");
        server.submitAndStart("", "", "busy");
        server.createQueue("qa", "partition=a");
        server.createQueue("qb", "partition=b");
        server.qmgr(
                "create sched sa partition=a",
                "set node tied partition=a queue=qa",
                "create queue router queue_type=route");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            create sched twin partition=a                        | PARTITION_TAKEN
            create sched sa                                      | SCHED_EXISTS
            create sched a_name_that_is_too_long                 | SCHED_NAME_TOO_LONG
            create sched sb sched_priv=/home/sched_priv_sa       | SCHED_PRIV_TAKEN
            create sched sb sched_log=/home/x/../sched_logs      | SCHED_LOG_TAKEN
            set sched default partition=c                        | DEFAULT_SCHED
            set sched sa partition=pbs-default                   | DEFAULT_PARTITION
            set sched nobody scheduling=true                     | UNKNOWN_SCHED
            delete sched default                                 | SCHED_NOT_DELETABLE
            set queue router partition=a                         | PARTITION_ON_ROUTE_QUEUE
            set queue qb queue_type=route                        | ROUTE_QUEUE_IN_PARTITION
            set queue qa partition=b                             | INVALID_QUEUE_PARTITION
            set node tied queue=qb                               | PARTITION_NOT_IN_QUEUE
            set node tied partition=b                            | QUEUE_NOT_IN_PARTITION
            set node busy partition=a                            | NODE_BUSY
            delete node busy                                     | OBJECT_BUSY
            delete queue workq                                   | OBJECT_BUSY
            delete queue qa                                      | OBJECT_BUSY
            delete partition b                                   | OBJECT_BUSY
            set queue router enabled=true                        | QUEUE_INCOMPLETE
            set queue qa route_destinations=qb                   | QUEUE_TYPE_CONFLICT
            set queue qa Priority=1 total_jobs=1                 | READ_ONLY_ATTRIBUTE
            set queue qa Priority=high                           | BAD_VALUE
            set queue qa default_chunk.walltime=1                | INVALID_IN_SELECT
            set node spare state=down                            | BAD_NODE_STATE
            set server default default_queue=none                | UNKNOWN_QUEUE
            set server default managers=bob                      | BAD_HOST
            create resource NCPUS                                | DUPLICATE
            create resource colour type=string flag=hn           | BAD_VALUE
            delete resource mem                                  | INVALID_REQUEST
            """)
    void refusesAndChangesNothing(String line, ErrorCode code) {
        assertThat(refusal(() -> server.qmgr(line)).code()).isEqualTo(code);
    }

    @Test
    void aPartitionIsCreatedWhenNamedAndCanGoWhenUnused() {
        assertThat(server.view().all(ObjectKind.PARTITION))
                .map(ConfigObject::name)
                .containsExactly("a", "b");
        server.qmgr("unset queue qb partition", "delete partition b", "set sched sa partition+=c");
        assertThat(server.view().all(ObjectKind.PARTITION))
                .map(ConfigObject::name)
                .containsExactly("a", "c");
    }

    @Test
    void additionStartsFromWhatTheMomFound() {
        server.qmgr("set node spare resources_available.ncpus+=2");
        assertThat(server.view().node("spare").orElseThrow().available().amount("ncpus"))
                .isEqualTo(6);
        server.qmgr("unset node spare resources_available.ncpus");
        assertThat(server.view().node("spare").orElseThrow().available().amount("ncpus"))
                .isEqualTo(4);
    }

    @Test
    void theServersSchedulingIsTheDefaultSchedulers() {
        server.qmgr("set server default scheduling=false");
        assertThat(server.view().sched(Sched.DEFAULT).orElseThrow().isScheduling())
                .isFalse();
    }

    @Test
    void anAttributeWithoutEffectIsReported() {
        assertThat(server.qmgr("set server default flatuid=true")).containsExactly("flatuid has no effect in Partita");
    }

    @Test
    void operatorsMayPauseAndOnlyManagersMayDefine() {
        assertThat(refusal(() -> server.qmgr(BOB, "set queue qa started=false")).code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        server.qmgr("set server default operators=bob@head managers=alice@elsewhere");
        server.qmgr(BOB, "set queue qa started=false");
        assertThat(refusal(() -> server.qmgr(BOB, "set queue qa partition=b")).code())
                .isEqualTo(ErrorCode.READ_ONLY_ATTRIBUTE);
        assertThat(refusal(() -> server.qmgr(ALICE, "create queue q")).code()).isEqualTo(ErrorCode.UNAUTHORIZED);
        server.qmgr("set server default managers+=alice@*");
        assertThat(server.qmgr(ALICE, "create queue q")).isEmpty();
    }

    @Test
    void aResourceGoesWithItsValuesUnlessAJobAsksForIt() {
        server.qmgr("create resource ngpus type=long flag=hn", "set node spare resources_available.ngpus=2");
        long job = server.submit("select=1:ngpus=1");
        assertThat(refusal(() -> server.qmgr("delete resource ngpus")).code()).isEqualTo(ErrorCode.RESOURCE_BUSY);
        server.delete(job);
        server.qmgr("delete resource ngpus");
        assertThat(server.view().node("spare").orElseThrow().available().has("ngpus"))
                .isFalse();
    }
}
