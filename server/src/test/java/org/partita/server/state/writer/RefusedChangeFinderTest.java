package org.partita.server.state.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;

import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.mail.Mail;
import org.partita.core.state.Change;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.record.AccountingRecords;
import org.partita.server.accounting.record.EndedRun;
import org.partita.server.accounting.record.UsageInterval;
import org.partita.server.config.check.AttributeChange;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.StartJobs;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.StateInvariants;

/** Tests what the writer does when the database refuses a change. */
class RefusedChangeFinderTest {
    private final StateMachineFixture server = new StateMachineFixture();
    private final Writer writer = server.writer;
    private final FakeStateStore store = server.store;

    @BeforeEach
    void addNode() {
        server.addNodes("n");
    }

    @AfterEach
    void assertLeaseWasKept() {
        assertThat(writer.isWritable()).isTrue();
        assertThat(writer.epoch()).isEqualTo(1);
        StateInvariants.check(writer.view());
    }

    @Test
    void onlyTheRequestAtFaultFailsOfThoseThatShareACommitOrFollowIt() {
        refuse(job -> job.spec().name().equals("bad"));
        store.pauseCommits();
        submit("first");
        List<Future<Long>> sharing = List.of(submit("before"), submit("bad"), submit("after"));
        store.finishCommit();
        Future<Long> following = submit("following");
        store.resumeCommits();

        assertThat(sharing.get(1).cause()).hasMessageContaining("cannot store this change: a planted fault");
        assertThat(List.of(sharing.get(0), sharing.get(2), following))
                .map(id -> server.job(id.result()).spec().name())
                .containsExactly("before", "after", "following");
        assertThat(writer.view().jobs())
                .containsExactlyElementsOf(store.stored().jobs());
        assertThat(writer.view().jobs()).hasSize(4);
    }

    @Test
    void aJobWhoseStartIsRefusedIsSetAsideAndTheOthersOfItsProposalStart() {
        List<Long> jobs = List.of(server.submit(""), server.submit(""), server.submit(""));
        refuse(job -> job.id() == 1 && job.activeRun().isPresent());
        server.run(new StartJobs(
                Sched.DEFAULT,
                jobs.stream().map(id -> new FromSched.Start(id, List.of("n"))).toList(),
                node -> false));

        assertThat(jobs).map(server::state).containsExactly('R', 'H', 'R');
        assertThat(writer.faults().setAside())
                .containsExactly(
                        Map.entry("job 1.srv", "set aside because the database refused its record: a planted fault"));
        StateMachineFixture restarted = server.secondServer();
        restarted.writer.open();
        assertThat(restarted.writer.faults().setAside()).containsOnlyKeys("job 1.srv");
    }

    @Test
    void aJobThatIsSetAsideRunsOnceAManagerHasReleasedIt() {
        long job = server.submit("");
        refuse(each -> each.activeRun().isPresent());
        server.propose(job, "n");
        refuse(each -> false);

        assertThat(server.control(ROOT, new JobControl.Release(Holds.SYSTEM), job))
                .isEmpty();
        assertThat(server.propose(job, "n")).isEmpty();
        assertThat(writer.faults().setAside()).isEmpty();
    }

    @Test
    void anArrayIsSetAsideWhenTheStartOfASubjobIsRefused() {
        long array = server.submit(ALICE, "", "array_indices_submitted=1-3");
        refuse(Job::isSubjob);
        assertThat(server.propose(JobIds.subjob(array, 1), "n")).isPresent();
        assertThat(server.state(array)).isEqualTo('H');
        assertThat(server.job(array).instanceCount()).isEqualTo(3);
    }

    @Test
    void aRunWhoseHistoryIsRefusedEndsWithAllTheRest() {
        long job = server.submitAndStart("", "", "n");
        store.rejectEntries(
                entry -> !entry.records(EndedRun.class).isEmpty() || entry.change() instanceof Change.PutAccount);
        server.endRun(job, FromMom.EndCause.EXITED, 0);

        ChangeEntry end = store.log().get(store.log().size() - 1);
        assertThat(server.outcome(job).exitStatus()).isZero();
        assertThat(end.action().hasEvent()).isTrue();
        assertThat(end.records(UsageInterval.class)).hasSize(1);
        assertThat(end.records(AccountingRecords.LogLine.class)).isNotEmpty();
        assertThat(writer.faults().takeLosses()).containsOnlyKeys("job 0.srv");
    }

    @Test
    void aChangeWhoseEventIsRefusedKeepsItsAuditRows() {
        int earlier = store.log().size();
        store.rejectEntries(entry -> entry.action().hasEvent());
        server.addNodes("m");
        assertThat(store.log().stream().skip(earlier).flatMap(entry -> entry.records(AttributeChange.class).stream()))
                .isNotEmpty()
                .allMatch(row -> row.name().equals("m") && row.action().hasEvent());
    }

    @Test
    void aChangeWhoseEventIsRefusedKeepsItsMail() {
        long job = server.submitAndStart("", "Mail_Points=e", "n");
        store.rejectEntries(entry -> entry.action().hasEvent());
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(store.log().get(store.log().size() - 1).records(Mail.class)).hasSize(1);
    }

    @Test
    void aJobOfWhichNothingCanBeStoredFreesItsNodeAndCanBeDeleted() {
        long job = server.submitAndStart("ncpus=4", "", "n");
        long dependent = server.submit(ALICE, "", "depend=afterok:" + job);
        refuse(each -> each.id() == job || each.spec().name().equals("bad"));
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(writer.view().job(job).orElseThrow().comment()).contains("its end with exit status 0");
        assertThat(server.state(dependent)).isEqualTo('H');

        // The rollback must not bring back the run that the database still has.
        assertThat(submit("bad").failed()).isTrue();
        server.submitAndStart("ncpus=4", "", "n");

        server.delete(job);
        assertThat(store.job(job)).isEmpty();
        assertThat(writer.faults().setAside()).isEmpty();
    }

    @Test
    void aRunningJobCanBeDeletedThoughItsRecordIsRefused() {
        long job = server.submitAndStart("", "", "n");
        refuse(each -> true);
        server.delete(job);
        assertThat(writer.view().jobs()).isEmpty();
        assertThat(store.stored().jobs()).isEmpty();
    }

    private void refuse(Predicate<Job> test) {
        store.rejectEntries(entry -> entry.change() instanceof Change.PutJob put && test.test(put.job()));
    }

    private Future<Long> submit(String name) {
        return writer.execute(StateMachineFixture.submission(ALICE, "", "Job_Name=" + name));
    }
}
