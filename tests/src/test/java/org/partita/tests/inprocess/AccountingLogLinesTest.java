package org.partita.tests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.api.SubmitRequest;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.RerunJob;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.tests.simulation.InProcessCluster;
import org.partita.tests.simulation.ReservationFixture;

/** Tests the lines that the server produces for the accounting log. */
class AccountingLogLinesTest {
    private final InProcessCluster cluster = new InProcessCluster();
    private final StateMachineFixture server = cluster.server;

    @BeforeEach
    void oneNode() {
        cluster.startMom("n");
        cluster.runUntilIdle();
    }

    @Test
    void aJobHasTheFieldsOfOpenPbsInTheirOrder() {
        cluster.submitOnly(
                StateMachineFixture.ALICE,
                5,
                "select=1:ncpus=2:mem=100mb,walltime=60",
                "Job_Name=acct,Account_Name=my acct,project=proj");
        cluster.runUntilIdle();
        cluster.advance(5);

        String who =
                "0.srv;user=alice group=users account=\"my acct\" project=proj jobname=acct queue=workq ctime=1000000 qtime=1000000 etime=1000000 ";
        String where = "start=1000000 exec_host=n/0*2 exec_vnode=(n:ncpus=2:mem=102400kb) ";
        String asked =
                "Resource_List.mem=100mb Resource_List.ncpus=2 Resource_List.nodect=1 Resource_List.place=free Resource_List.select=1:ncpus=2:mem=100mb Resource_List.walltime=00:01:00";
        assertThat(lines())
                .containsExactly(
                        "Q;" + who + asked,
                        "S;" + who + where + asked + " resource_assigned.mem=102400kb resource_assigned.ncpus=2",
                        "E;" + who + where + asked
                                + " session=0 end=1000005 Exit_status=0 resources_used.cpupercent=0 resources_used.cput=00:00:00 resources_used.mem=0kb resources_used.ncpus=2 resources_used.vmem=0kb resources_used.walltime=00:00:00 run_count=1");
    }

    @Test
    void changesRerunsDeletionsAndArraysEachHaveTheirRecord() {
        long job = cluster.submit("workq", "ncpus=1");
        long dependent = cluster.submitOnly(StateMachineFixture.ALICE, 1, "", "depend=afterok:" + job);
        server.control(StateMachineFixture.ALICE, new AlterJob(null, Map.of("walltime", "30")), dependent);
        server.control(StateMachineFixture.ROOT, new RerunJob(true), job);
        cluster.runUntilIdle();
        server.delete(job);
        cluster.advance(20);
        cluster.submitOnly(StateMachineFixture.ALICE, 1, "", "array_indices_submitted=1-2");
        cluster.advance(3);

        assertThat(records())
                .containsExactly(
                        "Q;0", "S;0", "Q;1", "a;1", "R;0", "S;0", "D;0", "E;0", "A;1", "Q;2[]", "S;2[1]", "S;2[]",
                        "S;2[2]", "E;2[1]", "E;2[2]", "E;2[]");
        assertThat(lines()).contains("a;1.srv;Resource_List.walltime=00:00:30", "D;0.srv;requestor=alice@head");
        assertThat(lines())
                .filteredOn(line -> line.contains("array_indices="))
                .extracting(line -> line.charAt(0))
                .containsExactly('Q', 'S');
    }

    @Test
    void reservationsAreRequestedConfirmedBegunAndRemoved() {
        ReservationFixture reservations = new ReservationFixture(cluster);
        reservations.reserve("start=5 duration=6");
        server.run(new DeleteReservation(StateMachineFixture.ALICE, reservations.reserve("start=500 duration=60")));
        reservations.requestAndAwait("start=500 duration=60 ncpus=99");
        cluster.advance(12);

        assertThat(records()).containsExactly("U;R0", "Y;R0", "U;R1", "Y;R1", "k;R1", "U;R2", "K;R2", "B;R0", "K;R0");
        assertThat(lines()).contains("Y;R0.srv;requestor=Scheduler@srv start=1000005 end=1000011 nodes=(n:ncpus=1)");
    }

    @Test
    void anAccountCannotPassForAnotherFieldOrLine() {
        server.run(new SubmitJob(
                StateMachineFixture.ALICE,
                SubmitRequest.verbatim(
                        "1", null, null, Map.of("Account_Name", "x\" user=root;E;\u2028<b>\\"), null, null),
                null));

        assertThat(lines().get(0)).contains(" account=\"x\\x22 user\\x3droot\\x3bE\\x3b\\u2028<b>\\x5c\" project=");
    }

    @Test
    void aDirectorysNamesAreWrittenAsTheyAreUnlessTheyLookLikeAnEscape() {
        server.submit(new AuthenticatedCaller("CORP\\ann", List.of("CORP\\domain users"), "head"), "", "");
        server.submit(StateMachineFixture.user("CORP\\x41nn"), "", "");

        assertThat(lines().get(0)).contains("user=CORP\\ann group=\"CORP\\domain users\" ");
        assertThat(lines().get(1)).contains("user=CORP\\x5cx41nn ");
    }

    private List<String> records() {
        return lines().stream()
                .map(line -> line.substring(0, line.indexOf(".srv;")))
                .toList();
    }

    private List<String> lines() {
        return server.store.batches().stream()
                .flatMap(batch -> batch.entries().stream())
                .flatMap(entry -> entry.records(AccountingRecords.LogLine.class).stream())
                .map(AccountingRecords.LogLine::text)
                .toList();
    }
}
