package org.partita.server.mail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.server.StateMachineFixture.ALICE;
import static org.partita.server.StateMachineFixture.ROOT;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.mail.Mail;
import org.partita.core.wire.FromMom;
import org.partita.server.StateMachineFixture;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.RunCompletion;

class OwnerMailNotifierTest {
    private final StateMachineFixture server = new StateMachineFixture();

    OwnerMailNotifierTest() {
        server.addNodes("n1");
    }

    /** Those that the store was given in the commits of their changes. */
    private List<Mail> mails() {
        return server.store.log().stream()
                .flatMap(entry -> entry.records(Mail.class).stream())
                .toList();
    }

    private String events() {
        return mails().stream().map(mail -> mail.lines().get(2)).collect(Collectors.joining(" + "));
    }

    @ParameterizedTest
    @CsvSource({
        "a, EXITED, 1, ''",
        "n, EXCEEDED, -29, ''",
        "a, EXCEEDED, -29, Aborted by PBS Server",
        "b, EXITED, 0, Begun execution",
        "abe, EXITED, 0, Begun execution + Execution terminated",
        "ae, EXCEEDED, -29, Aborted by PBS Server",
        "ae, INTERRUPTED, -4, ''"
    })
    void mailsWhatWasAskedFor(String points, FromMom.EndCause cause, int status, String events) {
        server.endRun(server.submitAndStart("ncpus=1", "Mail_Points=" + points, "n1"), cause, status);
        assertThat(events()).isEqualTo(events);
    }

    @Test
    void anOwnerOfAnyNameIsAddressedOrReported() {
        Stream.of("CORP\\ann", "jos\u00e9", "ann").forEach(name -> {
            long job = server.submit(StateMachineFixture.user(name), "ncpus=1", "");
            server.qmgr("set server default managers=ann@corp@*");
            server.control(StateMachineFixture.user("ann@corp"), new JobControl.Delete(false, false), job);
        });

        assertThat(mails()).flatMap(Mail::to).containsExactly("\"CORP\\\\ann\"", "ann");
        assertThat(mails()).flatMap(Mail::unaddressed).containsExactly("jos\u00e9");
    }

    @Test
    void aRestoredCopyOwesNoMail() {
        server.qmgr("set server default restored_copy=true");
        long job = server.submitAndStart("ncpus=1", "Mail_Points=be", "n1");
        server.qmgr("set server default restored_copy=false");
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(events()).isEqualTo("Execution terminated");
    }

    @Test
    void namesTheJobAndItsEnd() {
        long job = server.submitAndStart("ncpus=1", "Mail_Points=e,Mail_Users=a@example.org,Job_Name=fit", "n1");
        server.endRun(job, FromMom.EndCause.EXITED, 3);
        assertThat(mails().get(0).to()).containsExactly("a@example.org");
        assertThat(mails().get(0).subject()).isEqualTo("PBS JOB " + job + ".srv");
        assertThat(mails().get(0).lines())
                .contains("Job Name:   fit", "Exit_status=3", "resources_used.walltime=00:00:00");
    }

    @Test
    void anUnexpandedUserVariableMeansTheOwner() {
        long job = server.submitAndStart("ncpus=1", "Mail_Points=e,Mail_Users=$USER@example.org", "n1");
        server.endRun(job, FromMom.EndCause.EXITED, 0);
        assertThat(mails().get(0).to()).containsExactly(ALICE.user() + "@example.org");
    }

    @Test
    void aDeletionIsToldOnceAndOnlyIfSomeoneElseOrdersIt() {
        server.delete(server.submit("ncpus=1"));
        server.control(ROOT, new JobControl.Delete(false, false, true), server.submit("ncpus=1"));
        assertThat(mails()).isEmpty();

        long job = server.submitAndStart("ncpus=1", "", "n1");
        server.control(ROOT, new JobControl.Delete(false, false), job);
        server.endRun(job, FromMom.EndCause.STOPPED, 271);
        assertThat(events()).isEqualTo("Job deleted at request of root@head");
        assertThat(mails().get(0).to()).containsExactly(ALICE.user());
    }

    @Test
    void aFailedStageInMakesTheJobWaitHalfAnHour() {
        long job = server.submitAndStart("ncpus=1", "", "n1");
        server.endRun(job, FromMom.EndCause.NOT_STAGED, -1);
        assertThat(server.job(job).state()).isEqualTo(new JobState.Waiting(server.now() + 1800));
        assertThat(events()).isEqualTo("Not running");
    }

    @Test
    void undeliveredFilesAreToldByDefault() {
        RunId run = server.job(server.submitAndStart("ncpus=1", "", "n1")).runId();
        server.run(transaction -> RunCompletion.applyEndReport(
                transaction,
                "n1",
                new FromMom.Ended(run, FromMom.EndCause.EXITED, 0, ResourceUsage.NONE, 0, "kept in /x", false)));
        assertThat(mails().get(0).lines()).contains("comment=finished: kept in /x");
    }

    @ParameterizedTest
    @CsvSource({"be, 0", "bej, 4"})
    void anArrayMailsOnceAndItsSubjobsOnlyWithJ(String points, int ofSubjobs) {
        long array = server.submit(
                ALICE, "ncpus=1", "array_indices_submitted=1-2,stagein=in@h:in.^array_index^,Mail_Points=" + points);
        for (int index = 1; index <= 2; index++) {
            long subjob = JobIds.subjob(array, index);
            assertThat(server.propose(subjob, "n1")).isEmpty();
            assertThat(server.job(subjob)
                            .spec()
                            .options()
                            .get(JobAttributes.STAGE_IN)
                            .get(0)
                            .storage()
                            .path())
                    .isEqualTo("in." + index);
            server.endRun(subjob, FromMom.EndCause.EXITED, 0);
        }
        assertThat(mails())
                .filteredOn(mail -> mail.subject().contains("[]"))
                .map(mail -> mail.lines().get(2))
                .containsExactly("Begun execution", "Execution terminated");
        assertThat(mails()).hasSize(2 + ofSubjobs);
    }

    @Test
    void aJobThatItsDependencyRemovesIsAborted() {
        long parent = server.submitAndStart("ncpus=1", "", "n1");
        server.submit(ALICE, "ncpus=1", "depend=afterok:" + parent);
        server.endRun(parent, FromMom.EndCause.EXITED, 1);
        assertThat(events()).isEqualTo("Aborted by PBS Server");
    }
}
