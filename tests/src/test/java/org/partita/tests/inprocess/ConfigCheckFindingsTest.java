package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.server.StateMachineFixture;
import org.partita.tests.simulation.InProcessCluster;

class ConfigCheckFindingsTest {
    private final InProcessCluster cluster = new InProcessCluster();

    @BeforeEach
    void aSoundCluster() {
        cluster.startMom("n1");
        cluster.startMom("n2");
        cluster.qmgr("set server default alert_mail_to=admin");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set queue workq partition=p | ERROR queue workq: its partition p has no scheduler
            set queue workq partition=p | ERROR queue workq: it has no nodes
            set node n1 partition=p | WARNING node n1: no execution queue runs jobs there
            set node n1 state=offline;set node n2 state=offline | WARNING queue workq: each of its nodes is down or offline
            create node typo | WARNING node typo: no mom of that name has ever connected
            set node n1 resources_available.mem=1tb | WARNING node n1: resources_available.mem is more
            create queue bare | WARNING queue bare: it has no queue_type
            set queue workq started=false | WARNING queue workq: it is not started
            set queue workq enabled=false | WARNING server: its default_queue workq is disabled
            set queue workq from_route_only=true | ERROR server: its default_queue workq takes jobs only
            set queue workq from_route_only=true | WARNING queue workq: it takes jobs only from routing queues, and none
            unset server default default_queue | WARNING server: it has no default_queue
            create queue r queue_type=route route_destinations=wrokq,workq | WARNING queue r: its destination wrokq is no queue
            create queue r queue_type=route route_destinations=r enabled=true | ERROR queue r: no route from it leads
            set server default scheduling=false | WARNING sched default: scheduling is off
            create sched s | WARNING sched s: it serves no partition
            create hook h | WARNING hook h: it never runs, since it has no program
            create access a nodes_with.host=n9 acl_users=bob | WARNING access a: it covers no node
            set queue workq acl_user_enable=true | WARNING queue workq: acl_user_enable admits nobody
            set server default power_idle_time=60 | WARNING server: power_idle_time has no effect without
            set server default power_idle_time=60 power_sleep_command=/a power_wake_command=/b | WARNING server: power_idle_time has no effect, since
            set server default mailer=none | WARNING server: alert_mail_to has no effect
            unset server default alert_mail_to | ADVICE server: no mail or webhook
            set server default node_fail_requeue=0 | ADVICE server: node_fail_requeue is 0
            set queue workq resources_min.ncpus=4;set server default resources_max.ncpus=2 | ERROR queue workq: no job can be submitted: resources_min.ncpus = 4 on queue workq is above resources_max.ncpus = 2 on the server
            set queue workq resources_max.walltime=60;set server default resources_default.walltime=61 | WARNING queue workq: a job that does not ask is refused
            set queue workq resources_min.ncpus=9 | ERROR queue workq: none of its jobs can run: resources_min.ncpus = 9 on queue workq is above what all
            set queue workq resources_min.ncpus=4 max_user_res.ncpus=3 | ERROR queue workq: none of its jobs can run
            set queue workq resources_max.ncpus=4 resources_available.ncpus=3 | WARNING queue workq: it takes jobs that can never run
            set queue workq max_run_soft=[u:bob=5] max_run=[u:bob=4] | WARNING queue workq: max_run_soft = [u:bob=5] on queue workq is never reached
            set queue workq max_run=[u:bob=5];set server default max_running=4 | WARNING queue workq: max_run = [u:bob=5] on queue workq is never reached, because of max_run = [o:PBS_ALL=4] on the server
            set server default max_run=[u:PBS_GENERIC=5] max_queued=[u:PBS_GENERIC=4] | WARNING server: max_run = [u:PBS_GENERIC=5] on the server is never reached
            set queue workq max_queued=[o:PBS_ALL=0] | ERROR queue workq: max_queued = [o:PBS_ALL=0] on queue workq lets no job through
            """)
    void findsWhatIsAmiss(String directives, String finding) {
        cluster.qmgr(directives.split(";"));
        assertThat(findings()).anyMatch(line -> line.startsWith(finding));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            set queue workq resources_min.ncpus=4 resources_max.ncpus=8
            set queue workq max_run=[u:PBS_GENERIC=0],[u:bob=5]
            set queue workq resources_min.ncpus=4 max_run_res.ncpus=[u:PBS_GENERIC=2],[u:bob=8]
            set queue workq max_run=[u:bob=4] max_run_soft=[u:bob=2] max_queued=[u:bob=9]
            set server default resources_max.ncpus=2;set queue workq resources_min.ncpus=4 resources_max.ncpus=8
            create queue old queue_type=execution partition=gone
            create queue q queue_type=execution enabled=true started=true partition=p;set server default auto_sched=true lend_enable=true;set partition p borrow_enable=true
            """)
    void acceptsWhatIsSound(String directives) {
        cluster.qmgr(directives.split(";"));
        assertThat(findings()).isEmpty();
    }

    @Test
    void findsJobsThatCanNeverRunAndGroupsThem() {
        cluster.qmgr("set queue workq max_run_res.ncpus=[u:bob=2]");
        IntStream.range(0, 7).forEach(i -> cluster.submitOnly(StateMachineFixture.ALICE, 9, "ncpus=5", ""));
        IntStream.range(0, 4).forEach(i -> cluster.submitOnly(StateMachineFixture.ALICE, 9, "ncpus=4", ""));
        cluster.submitOnly(StateMachineFixture.ALICE, 9, "ncpus=4", "Hold_Types=u");
        cluster.submitOnly(StateMachineFixture.ALICE, 9, "select=3:ncpus=4", "Hold_Types=u");
        cluster.submitOnly(StateMachineFixture.BOB, 9, "ncpus=3", "");
        cluster.advance(2);
        assertThat(findings())
                .containsExactly(
                        "ERROR jobs 0.srv, 1.srv, 2.srv, 3.srv, 4.srv and 2 more: can never run in queue workq: Insufficient amount of resource: ncpus (R: 5 A: 4 T: 4)",
                        "ERROR job 12.srv: can never run in queue workq: its nodes could not hold the request even if all were idle",
                        "ERROR job 13.srv: can never run in queue workq: one job alone is over max_run_res.ncpus = [u:bob=2] on queue workq");
    }

    private List<String> findings() {
        return cluster.checkConfig().stream()
                .map(each -> each.level() + " " + each.subject() + ": " + each.problem())
                .toList();
    }
}
