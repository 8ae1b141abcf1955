package org.partita.server.job.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.api.SubmitRequest;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Reason;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.json.Json;
import org.partita.core.state.Change;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.StateMachineFixture;
import org.partita.server.state.AuthenticatedCaller;

class DependencyBinderTest {
    private final StateMachineFixture server = new StateMachineFixture();

    DependencyBinderTest() {
        server.addNodes("n1");
    }

    private long job(String depend) {
        return job(StateMachineFixture.ALICE, depend);
    }

    private long job(AuthenticatedCaller caller, String depend) {
        Map<String, String> attributes = depend.isEmpty() ? Map.of() : Map.of("depend", depend);
        Map<Long, Job> known = new HashMap<>();
        ReferencedJobs.namedIn(attributes).forEach(id -> server.store.job(id).ifPresent(job -> known.put(id, job)));
        return server.run(
                new SubmitJob(caller, SubmitRequest.verbatim("true", null, null, attributes, null, null), null)
                        .with(new ReferencedJobs(known)));
    }

    private void run(long job, int status) {
        assertThat(server.propose(job, "n1")).isEmpty();
        server.endRun(job, FromMom.EndCause.EXITED, status);
    }

    private String states(long... jobs) {
        return LongStream.of(jobs).mapToObj(job -> "" + server.state(job)).collect(Collectors.joining());
    }

    private long[] oneOfEachType(long parent) {
        return Stream.of("after", "afterok", "afternotok", "afterany")
                .mapToLong(type -> job(type + ":" + parent))
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({"0,QQFQ", "1,QFQQ"})
    void eachTypeFollowsItsParentWhetherSubmittedBeforeOrAfterItsEnd(int status, String expected) {
        long parent = job("");
        long[] early = oneOfEachType(parent);
        assertThat(states(early)).isEqualTo("HHHH");
        server.propose(parent, "n1");
        assertThat(states(early)).isEqualTo("QHHH");
        server.endRun(parent, FromMom.EndCause.EXITED, status);
        assertThat(states(early)).isEqualTo(expected);
        assertThat(states(oneOfEachType(parent))).isEqualTo(expected);
    }

    @Test
    void deletionCountsAsFailure() {
        long parent = job("");
        long[] dependents = oneOfEachType(parent);
        server.delete(parent);
        assertThat(states(dependents)).isEqualTo("FFQQ");
        assertThat(server.job(dependents[1]).comment())
                .isEqualTo("was removed because its dependency afterok:0.srv can no longer be met");
    }

    @Test
    void aRemovedJobTakesAChainOfAnyLengthWithItInSlices() {
        long first = job("");
        long last = server.run(transaction -> LongStream.range(first, first + 2500)
                .map(before -> StateMachineFixture.submission(
                                StateMachineFixture.ALICE,
                                "",
                                "depend=" + (before == first ? "afterok:" : "afterany:") + before)
                        .decide(transaction))
                .max()
                .orElseThrow());
        int commits = server.store.batches().size();
        server.delete(first);
        assertThat(server.outcome(last).isDropped()).isTrue();
        assertThat(server.store.batches()).hasSize(commits + 3);
    }

    @Test
    void aJobWaitsForAllItsParentsAndKeepsItsOwnHold() {
        long a = job("");
        long b = job("");
        long both = job("afterok:" + a + ".srv.example.org:" + b + ", AfterAny:" + b);
        server.control(StateMachineFixture.ALICE, new JobControl.Hold(Holds.USER), both);
        run(a, 0);
        assertThat(server.job(both).dependencies().text(Long::toString)).isEqualTo("afterok:1,afterany:1");
        run(b, 0);
        assertThat(server.job(both).allHolds()).isEqualTo(Holds.USER);
    }

    @Test
    void onlyAManagerWaivesDependencies() {
        long dependent = job("afterok:" + job(""));
        assertThat(server.control(StateMachineFixture.ALICE, new JobControl.Release(Holds.SYSTEM), dependent))
                .containsExactly(ErrorCode.UNAUTHORIZED);
        server.control(StateMachineFixture.ROOT, new JobControl.Release(Holds.SYSTEM), dependent);
        assertThat(server.state(dependent)).isEqualTo('Q');
    }

    @Test
    void onWaitsForAsManyJobsAsNameItWithBefore() {
        long last = job("on:2");
        run(job("beforeok:" + last), 0);
        assertThat(server.state(last)).isEqualTo('H');
        assertThat(StateMachineFixture.refusal(() -> job(StateMachineFixture.BOB, "beforeok:" + last))
                        .code())
                .isEqualTo(ErrorCode.UNAUTHORIZED);
        run(job("beforenotok:" + last), 1);
        assertThat(server.state(last)).isEqualTo('Q');
    }

    @Test
    void oneOfARunoneSetStartsEvenIfAProposalNamesAll() {
        long a = job("");
        long b = job("runone:" + a);
        long c = job("runone:" + b);
        var refused = server.run(new StartJobs(
                Sched.DEFAULT,
                LongStream.of(c, a, b)
                        .mapToObj(job -> new FromSched.Start(job, List.of("n1")))
                        .toList(),
                node -> true));
        assertThat(refused).hasSize(2);
        assertThat(states(a, b, c)).isEqualTo("FFR");
    }

    @Test
    void unknownParentsAndCyclesAreRefused() {
        long a = job("");
        long b = job("afterok:" + a);
        assertThat(StateMachineFixture.refusal(() -> job("afterok:2")).getMessage())
                .isEqualTo("Unknown Job Id 2.srv");
        assertThat(StateMachineFixture.refusal(() -> job("afterok:" + b + ",beforeok:" + a))
                        .hint())
                .contains("cycle");
        for (long parent : List.of(a, b)) {
            assertThat(server.control(
                            StateMachineFixture.ALICE, new AlterJob(Map.of("depend", "afterok:" + parent), null), a))
                    .containsExactly(ErrorCode.INVALID_REQUEST);
        }
        server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("depend", ""), null), b);
        server.control(StateMachineFixture.ALICE, new AlterJob(Map.of("depend", "afterany:" + b), null), a);
        assertThat(states(a, b)).isEqualTo("HQ");
    }

    @Test
    void aParentThatEndsWhileItIsLookedUpIsLookedUpAgain() {
        long parent = job("");
        ReferencedJobs found = new ReferencedJobs(Map.of(parent, server.job(parent)));
        run(parent, 0);
        assertThatThrownBy(() -> found.requireCurrent(server.view()))
                .isInstanceOf(ReferencedJobs.StaleLookupException.class);
    }

    /** Submits a job without checking the invariants, which would walk every job after each transaction. */
    private long add(String attributes) {
        return server.writer
                .execute(StateMachineFixture.submission(StateMachineFixture.ALICE, "", attributes))
                .result();
    }

    private long dependentOnNew(int count, String type) {
        return add(LongStream.range(0, count)
                .mapToObj(none -> ":" + add(""))
                .collect(Collectors.joining("", "depend=" + type, "")));
    }

    @Test
    void whatIsWrittenForAJobWithManyDependenciesGrowsAsTheirNumber() {
        int count = 2000;
        long last = dependentOnNew(count, "afterany");
        int first = Json.bytes(server.job(last)).length;
        for (long parent = 0; parent < count; parent++) {
            assertThat(server.state(last)).isEqualTo('H');
            server.writer.execute(new JobControl(
                    StateMachineFixture.ALICE, new JobControl.Delete(false, false), List.of(parent), Map.of()));
        }
        assertThat(server.state(last)).isEqualTo('Q');
        assertThat(server.store.batches().stream()
                        .flatMap(batch -> batch.entries().stream())
                        .filter(entry -> entry.change() instanceof Change.PutJob put && put.id() == last)
                        .mapToLong(entry -> Json.bytes(entry.change()).length)
                        .sum())
                .isLessThan(10L * first);
    }

    @Test
    void aDependencyThatWasMetLatelyIsNotShownAndOutlastsErasureAndARestart() {
        long last = dependentOnNew(40, "afterok");
        run(0, 0);
        run(1, 0);
        assertThat(Reason.forHeldJob(server.view(), server.job(last)).text()).contains("afterok:2.srv:");
        assertThat(server.view().dependents().decidingJobs()).containsExactlyInAnyOrder(0L, 1L);
        server.writer.open();
        assertThat(server.view().dependents().decidingJobs()).containsExactlyInAnyOrder(0L, 1L);

        server.control(StateMachineFixture.ALICE, new JobControl.Delete(false, true), 0);
        assertThat(server.job(last).dependencies().named()).hasSize(38);
        server.writer.open();
        LongStream.range(2, 39).forEach(parent -> run(parent, 0));
        assertThat(server.state(last)).isEqualTo('H');
        run(39, 0);
        assertThat(server.state(last)).isEqualTo('Q');
        assertThat(server.view().dependents().decidingJobs()).isEmpty();
    }

    @Test
    void oneFailureAmongManyDependenciesCountsAtOnce() {
        long last = dependentOnNew(40, "afterok");
        run(7, 1);
        assertThat(server.outcome(last).isDropped()).isTrue();
    }

    private long chain(long after, int length, LongUnaryOperator parent) {
        long last = after;
        for (int i = 0; i < length; i++) {
            long above = parent.applyAsLong(i);
            last = add("depend=afterok:" + last + (above < 0 ? "" : ",parent=" + above));
        }
        return last;
    }

    private long workToCheck(long job) {
        DependencyCycleDetector cycles = new DependencyCycleDetector(server.view(), server.job(job), Map.of());
        assertThat(cycles.hasCycle()).isFalse();
        return cycles.edgesFollowed();
    }

    @Test
    void aChainInsideATreeIsNotWalkedForItsNextJob() {
        long root = add("");
        long ofCousins = chain(add(""), 500, i -> add("parent=" + root));
        assertThat(workToCheck(ofCousins)).isLessThan(10);
        chain(root, 500, i -> -1);
        assertThat(workToCheck(chain(add(""), 500, i -> root))).isLessThan(10);
    }

    @Test
    void aCycleThroughATreeIsRefused() {
        long root = add("");
        long child = add("parent=" + root);
        long afterRoot = chain(root, 30, i -> -1);
        long sibling = chain(child, 30, i -> root);
        for (long parent : List.of(root, child)) {
            assertThat(StateMachineFixture.refusal(() -> server.submit(
                                    StateMachineFixture.ALICE,
                                    "",
                                    "parent=" + parent + ",depend=afterok:" + sibling + ":" + afterRoot))
                            .hint())
                    .contains("cycle");
        }
        long outsider = add("");
        add("parent=" + root + ",depend=afterok:" + outsider);
        assertThat(server.control(
                        StateMachineFixture.ALICE, new AlterJob(Map.of("depend", "beforeok:" + outsider), null), root))
                .containsExactly(ErrorCode.INVALID_REQUEST);
    }

    @Test
    void repeatedValuesAddUp() {
        assertThat(Dependencies.parse("on:1,afterok:3,on:2,afterok:4").text(Long::toString))
                .isEqualTo("afterok:3:4,on:3");
        long both = add("depend=afterok:" + add("") + ",DEPEND=afterok:" + add(""));
        assertThat(server.job(both).dependencies().named()).hasSize(2);
    }
}
