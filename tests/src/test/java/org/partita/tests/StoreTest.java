package org.partita.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.partita.core.api.ReservationRequest;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.UnreadableFit;
import org.partita.core.fixture.Build;
import org.partita.core.home.Versioned;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.json.Json;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Site;
import org.partita.server.machine.config.Configure;
import org.partita.server.machine.config.FoundCluster;
import org.partita.server.machine.config.RenewBudgets;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.StartJobs;
import org.partita.server.machine.job.Submit;
import org.partita.server.machine.job.WakeDueJobs;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.machine.node.MomsLeft;
import org.partita.server.machine.reservation.DeleteReservation;
import org.partita.server.machine.reservation.RequestReservation;
import org.partita.server.postgres.Database;
import org.partita.server.store.EventLog;
import org.partita.server.store.History;
import org.partita.server.store.JobEvents;
import org.partita.server.store.PastRuns;
import org.partita.server.store.Payloads;
import org.partita.server.store.PgStore;
import org.partita.server.store.Queries;
import org.partita.server.store.Retention;
import org.partita.server.store.Token;
import org.partita.server.store.Tokens;
import org.partita.server.writer.Writer;
import org.partita.tests.fixture.Postgres;
import org.partita.tests.fixture.Shared;

/** The writer against real PostgreSQL. */
@ExtendWith(Shared.class)
class StoreTest {
    private static final Caller ROOT = new Caller("root", List.of("root"), "head");

    private final Postgres postgres;
    private final String url;
    private final Database database;
    private final Context loop;

    StoreTest(Postgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        database = Database.at(url);
        database.migrate();
        loop = postgres.vertx().getOrCreateContext();
    }

    @Test
    void aNewTermLoadsExactlyTheLiveState() {
        Writer writer = open("one");
        run(writer, new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())));
        long running = run(writer, submit("select=1:ncpus=2:mem=1.5gb,walltime=90", Map.of()));
        long deleted = run(writer, submit("", Map.of()));
        run(writer, new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(running, List.of("n"))), node -> false));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), List.of(deleted), Map.of()));

        Writer next = open("one");
        assertThat(next.view().asChanges())
                .containsExactlyElementsOf(writer.view().asChanges().toList());
        assertThat(run(next, submit("", Map.of()))).isEqualTo(2);
        assertThat(postgres.query(url, "SELECT id, state FROM jobs ORDER BY id"))
                .containsExactly("0|R", "1|F", "2|Q");
        assertThat(postgres.query(url, "SELECT action FROM events WHERE kind = 'job' ORDER BY revision"))
                .containsExactly("submitted", "submitted", "started", "finished", "submitted");
    }

    @Test
    void aServerThatWasReplacedChangesNoTokenThoughItHasYetToFindOut() {
        Writer writer = open("one");
        Queries queries = new Queries(postgres.vertx(), database.connector());
        queries.follow(writer);
        Future.future(opened ->
                        loop.runOnContext(none -> writer.open().onComplete(done -> opened.complete(), opened::fail)))
                .await();
        Tokens tokens = new Tokens(postgres.vertx(), queries, writer::now);
        tokens.create(ROOT, "before", false, null, null).await();
        open("one");
        assertThatThrownBy(tokens.create(ROOT, "after", false, null, null)::await)
                .isInstanceOf(Refusal.class);
        assertThat(writer.isWritable()).isTrue();
        assertThat(postgres.query(url, "SELECT name FROM tokens")).containsExactly("before");
    }

    @Test
    void eventsThatHaveBeenDeletedAreNotPassedOver() {
        Writer writer = open("one");
        long listed = writer.revision();
        run(writer, submit("", Map.of()));
        run(writer, submit("", Map.of()));
        EventLog log = new EventLog(new Queries(postgres.vertx(), database.connector()), () -> "srv");
        postgres.query(url, "DELETE FROM events WHERE revision <= " + (listed + 1) + " RETURNING revision");

        assertThat(log.read(listed + 1, writer.revision()).await().events())
                .map(logged -> logged.event().id())
                .containsExactly("1.srv");
        assertThatThrownBy(() -> log.read(listed, writer.revision()).await())
                .hasMessageContaining("before revision " + (listed + 2) + " have been deleted");
        postgres.query(url, "DELETE FROM events RETURNING revision");
        assertThatThrownBy(() -> log.read(listed + 1, writer.revision()).await())
                .hasMessageContaining("list again");
    }

    @Test
    void aNewTermLearnsHowTheJobsEndedThatOthersStillDependOn() {
        Writer writer = open("one");
        List<Long> parents = Stream.generate(() -> run(writer, submit("", Map.of())))
                .limit(2)
                .toList();
        parents.forEach(parent -> run(
                writer,
                new Submit(
                        ROOT,
                        Submission.verbatim("true", null, null, Map.of("depend", "afternotok:" + parent), null, null),
                        null)));
        Job ended = writer.view()
                .job(0)
                .orElseThrow()
                .in(new JobState.Finished(null, new Outcome(1, 0, Usage.NONE, null)), 1);
        postgres.query(
                url,
                "UPDATE jobs SET finished_at = now(), record = '" + Json.text(ended) + "' WHERE id = 0 RETURNING id");
        postgres.query(url, "DELETE FROM jobs WHERE id = 1 RETURNING id");

        run(open("one"), new WakeDueJobs());
        assertThat(postgres.query(url, "SELECT id, state FROM jobs WHERE id > 1 ORDER BY id"))
                .containsExactly("2|F", "3|Q");
    }

    @Test
    void dependenciesThatWereMetLatelyOutlastAPurgeAndANewTerm() {
        Writer writer = open("one");
        List<Long> parents = run(
                writer,
                step -> Stream.generate(() -> submit("", Map.of()).decide(step))
                        .limit(400)
                        .toList());
        String depend = parents.stream().map(parent -> ":" + parent).collect(Collectors.joining("", "afterany", ""));
        long last = run(
                writer,
                new Submit(ROOT, Submission.verbatim("true", null, null, Map.of("depend", depend), null, null), null));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), parents.subList(0, 40), Map.of()));
        new Retention(new Queries(postgres.vertx(), database.connector()))
                .purge(
                        writer.view().server(),
                        2_000_000_000,
                        writer.view().dependents().deciders().collect(Collectors.toSet()))
                .await();

        Writer next = open("one");
        Job loaded = next.view().job(last).orElseThrow();
        assertThat(loaded.dependencies().named()).hasSize(400);
        assertThat(next.view().dependents().unmet(loaded).named()).hasSize(360);
        run(next, new JobControl(ROOT, new JobControl.Delete(false, false), parents.subList(40, 400), Map.of()));
        assertThat(next.view().job(last).orElseThrow().letter()).isEqualTo('Q');
    }

    @Test
    void aNewTermLoadsWhatWasChargedToABudgetUntilThatIsDeleted() {
        Writer writer = open("one");
        run(
                writer,
                new Configure(
                        ROOT,
                        Configure.Verb.CREATE,
                        Kind.BUDGET,
                        "cpu",
                        List.of(Edit.set("user", "root"), Edit.set("amount", "9"))));
        Purse purse = writer.view()
                .budgets()
                .of(List.of(new Holder(Holder.Type.USER, "root")))
                .get(0);
        run(writer, step -> {
            step.change(step.state().budgets().charge(purse, 2.5), Action.CHARGED, Entry.SERVER);
            return true;
        });
        Writer next = open("one");
        assertThat(next.view().budgets().balance(purse)).isEqualTo(6.5);
        run(next, new Configure(ROOT, Configure.Verb.DELETE, Kind.BUDGET, "cpu", List.of()));
        assertThat(postgres.query(url, "SELECT * FROM budget_spending")).isEmpty();
    }

    @Test
    void aNewTermLoadsReservationsAndGoesOnNumberingAfterThem() {
        Writer writer = open("one");
        run(writer, new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())));
        long start = writer.now() + 600;
        for (ReservationRequest request : List.of(
                new ReservationRequest(
                        start,
                        null,
                        60L,
                        false,
                        "FREQ=DAILY;COUNT=3",
                        "Europe/Paris",
                        Map.of("Reserve_Name", "class"),
                        Map.of("select", "2:mem=1gb"),
                        null,
                        null,
                        null),
                new ReservationRequest(start, null, 60L, false, null, null, null, null, List.of("n"), null, null),
                new ReservationRequest(null, null, 60L, true, null, null, null, null, null, null, null))) {
            run(writer, new RequestReservation(ROOT, request, null));
        }
        run(writer, new DeleteReservation(ROOT, "R2"));

        Writer next = open("one");
        assertThat(next.view().asChanges())
                .containsExactlyElementsOf(writer.view().asChanges().toList());
        assertThat(next.view().reservations().all()).map(Reservation::queue).containsExactly("S0", "M1");
        assertThat(run(next, submit("", Map.of()))).isEqualTo(3);
    }

    @Test
    void aRunThatStartsAndEndsInOneCommitIsRecordedOnce() {
        Writer writer = open("one");
        run(writer, new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())));
        run(writer, step -> {
            long job = submit("select=2:ncpus=2:mem=1kb", Map.of()).decide(step);
            new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(job, List.of("n", "n"))), node -> false)
                    .decide(step);
            return new JobControl(ROOT, new JobControl.Delete(true, true), List.of(job), Map.of()).decide(step);
        });

        assertThat(postgres.query(url, "SELECT job_id, run, ending, ncpus, requested ->> 'mem' FROM runs"))
                .containsExactly("0|1|deleted|4|2048");
        assertThat(postgres.query(url, "SELECT node, ncpus, ended - started, resources ->> 'mem' FROM stretches"))
                .containsExactly("n|4|0|2048");
    }

    @Test
    void aRowMayChangeSeveralTimesInOneCommit() {
        run(open("one"), step -> {
            long job = submit("", Map.of()).decide(step);
            new JobControl(ROOT, new JobControl.Delete(false, true), List.of(job), Map.of()).decide(step);
            Stream.of(Configure.Verb.CREATE, Configure.Verb.DELETE, Configure.Verb.CREATE)
                    .forEach(verb -> new Configure(ROOT, verb, Kind.QUEUE, "q", List.of()).decide(step));
            return job;
        });
        assertThat(postgres.query(url, "SELECT name FROM queues UNION ALL SELECT name FROM jobs"))
                .containsExactlyInAnyOrder("workq", "q");
    }

    @Test
    void aNodesHistoryHasOneSpanForEachChangeThatItRecords() {
        AtomicLong clock = new AtomicLong();
        Writer writer = open("one", () -> Instant.ofEpochSecond(clock.get()));
        Function<Edit, Command<?>> set =
                edit -> new Configure(ROOT, Configure.Verb.CHANGE, Kind.NODE, "n", List.of(edit));
        run(writer, new Configure(ROOT, Configure.Verb.CREATE, Kind.NODE, "n", List.of()));
        for (Command<?> command : List.of(
                new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())),
                set.apply(new Edit("comment", Edit.Op.SET, "no matter")),
                set.apply(new Edit("partition", Edit.Op.SET, "p")),
                set.apply(new Edit("resources_available.ncpus", Edit.Op.SET, "6")),
                set.apply(new Edit("state", Edit.Op.SET, "offline")),
                new MomsLeft(List.of("n")),
                new Configure(ROOT, Configure.Verb.DELETE, Kind.NODE, "n", List.of()))) {
            clock.addAndGet(10);
            run(writer, command);
        }

        assertThat(postgres.query(url, """
                SELECT extract(epoch FROM started_at)::int, extract(epoch FROM ended_at)::int, partition, state, ncpus
                FROM node_history ORDER BY started_at"""))
                .containsExactly(
                        "10|30|pbs-default|up|4",
                        "30|40|p|up|4",
                        "40|50|p|up|6",
                        "50|60|p|offline|6",
                        "60|70|p|down|6");
    }

    @Test
    void usersTextComesBackUnchanged() {
        Map<String, String> variables = Map.of("A", "'); DROP TABLE jobs; -- \\ \" \n ü \uD83D\uDE00");
        long job = run(open("one"), submit("", variables));
        Payloads payloads = new Payloads(new Queries(postgres.vertx(), database.connector()));
        assertThat(payloads.load(job).await().orElseThrow().input().variables()).containsAllEntriesOf(variables);
    }

    @Test
    void aServerThatWasReplacedCommitsNothing() {
        Writer old = open("one");
        assertThatThrownBy(() -> open("two")).isInstanceOf(PgStore.LeaseTaken.class);
        postgres.query(url, "UPDATE lease SET expires_at = now()");
        open("two");
        assertThatThrownBy(() -> run(old, submit("", Map.of()))).isInstanceOf(Refusal.class);
        assertThat(postgres.query(url, "SELECT id FROM jobs")).isEmpty();
    }

    @Test
    void historyEndsAtItsDurationAndLiveJobsStay() {
        Writer writer = open("one");
        long finished = run(writer, submit("", Map.of()));
        run(writer, submit("", Map.of()));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), List.of(finished), Map.of()));
        History history = new History(new Queries(postgres.vertx(), database.connector()));
        long end = writer.now() + Duration.ofDays(14).toSeconds();

        history.purge(writer.view().server(), end, Set.of()).await();
        history.purge(writer.view().server(), end + 1, Set.of(finished)).await();
        assertThat(history.find(List.of(0L, 1L), 0).await()).map(Job::id).containsExactly(finished);
        history.purge(writer.view().server(), end + 1, Set.of()).await();
        assertThat(postgres.query(url, "SELECT job_id FROM job_inputs")).containsExactly("1");
    }

    @Test
    void aNewServerKnowsTheTokensThatWereNotRevoked() {
        AtomicLong clock = new AtomicLong(1000);
        Queries queries = new Queries(postgres.vertx(), database.connector());
        Tokens first = new Tokens(postgres.vertx(), queries, clock::get);
        String brief =
                onLoop(() -> first.create(ROOT, "brief", true, 1060L, null)).token();
        String maker = onLoop(() -> first.create(ROOT, null, false, null, null)).token();
        Token revoked = first.find(maker).orElseThrow();
        onLoop(() -> first.create(ROOT, "made", false, null, revoked));
        assertThat(onLoop(() -> first.revoke(revoked))).hasSize(2);

        Tokens next = new Tokens(postgres.vertx(), queries, clock::get);
        onLoop(next::load);
        Token kept = first.find(brief).orElseThrow();
        assertThat(next.valid()).containsExactly(kept);
        assertThat(postgres.query(url, "SELECT tokens::text FROM tokens").toString())
                .contains("brief")
                .doesNotContain(brief.substring(8));

        postgres.query(url, "ALTER TABLE tokens RENAME TO away");
        assertThatThrownBy(() -> onLoop(next::load)).isInstanceOf(Refusal.class);
        assertThat(next.find(brief).filter(next::isValid)).contains(kept);
        clock.set(1060);
        assertThat(next.isValid(kept)).isFalse();
    }

    @Test
    void similarJobsAreReadInTheOrderOfAnIndexThatHoldsNoOthers() {
        postgres.query(url, """
        INSERT INTO jobs SELECT i, 'F', md5((i % 20)::text), 'alice', 'workq', now(), to_timestamp(i), -27 - i % 5, '{}'
        FROM generate_series(1, 20000) i""");
        postgres.query(url, "ANALYZE jobs");
        String query = PastRuns.QUERY
                .replace("$1", "'alice'")
                .replace("$2", "md5('1')")
                .replace("$3", "0")
                .replace("$4", "200");
        assertThat(String.join("\n", postgres.query(url, "EXPLAIN " + query)))
                .contains("Index Scan Backward using jobs_alike")
                .doesNotContain("Filter: (exit_status");
        assertThat(ExitStatus.EXCEEDED.values()).allMatch(status -> query.contains(status.toString()));
    }

    @Test
    void aHistoryOfMoreThanOneSliceExpiresWhole() {
        Writer writer = open("one");
        run(
                writer,
                step -> IntStream.range(0, 2100)
                        .mapToObj(i -> new JobControl(
                                        ROOT,
                                        new JobControl.Delete(false, false),
                                        List.of(submit("", Map.of()).decide(step)),
                                        Map.of())
                                .decide(step))
                        .toList());
        assertThat(postgres.query(url, "SELECT count(*) FROM jobs")).containsExactly("2100");
        new History(new Queries(postgres.vertx(), database.connector()))
                .purge(
                        writer.view().server(),
                        writer.now() + Duration.ofDays(15).toSeconds(),
                        Set.of())
                .await();
        assertThat(postgres.query(url, "SELECT count(*) FROM jobs")).containsExactly("0");
    }

    @Test
    void onlyTheOldestEventsGoSoThatNoReaderMeetsAHole() {
        Server server = open("one").view().server();
        long now = 1_700_000_000 + Duration.ofDays(31).toSeconds();
        postgres.query(
                url,
                "INSERT INTO events SELECT n, to_timestamp(CASE n WHEN 4500 THEN " + now
                        + " ELSE 0 END), 'job', '1', 'held', 'a' FROM generate_series(100, 5000) n");

        new Retention(new Queries(postgres.vertx(), database.connector()))
                .purge(server, now, Set.of())
                .await();

        assertThat(postgres.query(url, "SELECT min(revision), count(*) FROM events"))
                .containsExactly("4500|501");
    }

    @Test
    void accountsAreKeptUntilADurationIsSetAndWhatGoesOnStaysEvenThen() {
        Server server = open("one").view().server();
        postgres.query(url, """
        INSERT INTO runs (job_id, submitted, eligible, started, ended, waited, walltime, ncpus, cpu_millis, mem, vmem, run,
          ending, username, groupname, project, queue, partition, scheduler, name, exec_vnode, requested)
        SELECT n, 0, 0, 0, n, 0, 0, 1, 0, 0, 0, 1, '', '', '', '', '', '', '', '', '', '{}' FROM generate_series(1, 3000) n;
        INSERT INTO stretches (job_id, run_start, paused, started, ended, ncpus, charge_rate, run, username, groupname, project,
          queue, partition, scheduler, node, resources)
        SELECT n, 0, 0, 0, nullif(n, 1), 1, 1, 1, '', '', '', '', '', '', '', '{}' FROM generate_series(1, 3000) n;
        INSERT INTO node_spans SELECT 'a', to_timestamp(0), to_timestamp(nullif(n, 1)), '', 'up', 1, 0, 0 FROM generate_series(1, 3000) n;
        INSERT INTO held_time SELECT n, '', 'held', '', '', '', '', 0, 0, 0 FROM unnest(ARRAY[900, 1800]) n""");
        Retention retention = new Retention(new Queries(postgres.vertx(), database.connector()));
        String counts =
                "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM stretches), (SELECT count(*) FROM node_spans), count(*) FROM held_time";

        retention.purge(server, 2_000_000_000, Set.of()).await();
        assertThat(postgres.query(url, counts)).containsExactly("3000|3000|3000|2");
        retention
                .purge(server.with(server.settings().with(Server.ACCOUNTING_DURATION, "1000")), 3501, Set.of())
                .await();
        assertThat(postgres.query(url, counts)).containsExactly("500|501|501|1");
    }

    @Test
    void whatAnUnreadableRuleGovernedComesFromTheRecordOfChanges() {
        Writer writer = open("one");
        create(writer, Kind.RESOURCE, "color", Edit.set("type", "string"), Edit.set("flag", "h"));
        create(writer, Kind.ACCESS, "red", Edit.set("nodes_with.color", "red"), Edit.set("acl_users", "bob"));
        create(writer, Kind.HOOK, "fees", Edit.set("event", "queuejob"));
        run(
                writer,
                new Configure(
                        ROOT,
                        Configure.Verb.CHANGE,
                        Kind.HOOK,
                        "fees",
                        List.of(Edit.set("event", "modifyjob,resvsub"))));
        create(writer, Kind.BUDGET, "cpu", Edit.set("user", "alice"), Edit.set("amount", "5"));
        create(writer, Kind.QUEUE, "east", Edit.set("queue_type", "execution"), Edit.set("partition", "p"));
        create(writer, Kind.SCHED, "s", Edit.set("partition", "p"));
        for (String table : List.of("resources", "access_rules", "hooks", "budgets", "queues", "schedulers")) {
            postgres.query(url, "UPDATE " + table + " SET record = '7' WHERE name NOT IN ('workq', 'default')");
        }

        Writer next = open("one");
        run(next, new RenewBudgets());
        ClusterState view = next.view();
        assertThat(view.unreadable()).map(Configured::name).containsExactly("color", "red", "fees", "cpu");
        assertThat(Stream.of(HookEvent.values())
                        .filter(event -> UnreadableFit.ofEvent(view, event).isPresent()))
                .containsExactly(HookEvent.MODIFYJOB, HookEvent.RESVSUB);
        assertThat(view.find(Kind.ACCESS, "red").orElseThrow().settings().has(AccessRule.NODES_WITH))
                .isTrue();
        assertThat(((Budget) view.find(Kind.BUDGET, "cpu").orElseThrow()).holders())
                .map(Holder::name)
                .containsExactly("alice");
        assertThat(PartitionAccess.admits(view, "p", ROOT.asOwner())).isFalse();
        assertThat(view.schedOf("p").orElseThrow().settings().get(Sched.RESV_ENABLE))
                .isFalse();
        assertThat(postgres.query(url, "SELECT record::text FROM budgets")).containsExactly("7");

        // A change that is only part of the mending opens nothing, before or after a restart.
        run(next, new Configure(ROOT, Configure.Verb.CHANGE, Kind.BUDGET, "cpu", List.of(Edit.set("comment", "soon"))));
        assertThat(next.faults().setAside().get("budget cpu")).contains("unset budget cpu unreadable");
        assertThat(open("one").faults().setAside()).containsKey("budget cpu");
    }

    private void create(Writer writer, Kind kind, String name, Edit... edits) {
        run(writer, new Configure(ROOT, Configure.Verb.CREATE, kind, name, List.of(edits)));
    }

    @Test
    void anObjectThatCannotBeReadLosesOnlyItsOwnSettings() {
        long job = run(open("one"), submit("", Map.of()));
        postgres.query(url, "UPDATE queues SET record = '{\"type\": \"Nonsense\"}' RETURNING name");
        Writer next = open("one");
        assertThat(next.faults().setAside()).containsOnlyKeys("queue workq");
        assertThat(next.view().queueOf(next.view().job(job).orElseThrow()).isEnabled())
                .isFalse();
        assertThat(postgres.query(url, "SELECT record ->> 'type' FROM queues")).containsExactly("Nonsense");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'null'", "'{}'", "'[1]'", "record::jsonb - 'state'", "record::jsonb #- '{spec,request,place}'"})
    void jobsThatCannotBeReadAreStillLoadedListedAndDeleted(String record) {
        Writer writer = open("one");
        run(writer, new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())));
        List<Long> jobs = Stream.generate(() -> run(writer, submit("", Map.of())))
                .limit(3)
                .toList();
        run(writer, new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(0, List.of("n"))), node -> false));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), List.of(1L), Map.of()));
        postgres.query(url, "UPDATE jobs SET record = (" + record + ")::json WHERE id < 2");
        postgres.query(url, "UPDATE events SET detail = '7' WHERE kind = 'job'");

        Writer next = open("one");
        Queries queries = new Queries(postgres.vertx(), database.connector());
        assertThat(next.view().jobs()).map(Job::letter).containsExactly('H', 'Q');
        assertThat(next.faults().setAside()).containsOnlyKeys("job 0.srv");
        assertThat(postgres.query(url, "SELECT ended IS NULL FROM stretches")).containsExactly("false");
        assertThat(new History(queries).find(jobs, 0).await()).map(Job::id).containsExactly(1L);
        assertThat(new JobEvents(queries).of(1).await()).hasSize(2);
        assertThat(new EventLog(queries, () -> "srv")
                        .read(0, next.revision())
                        .await()
                        .events())
                .hasSize((int) next.revision());
        run(next, new JobControl(ROOT, new JobControl.Delete(false, false), List.of(0L), Map.of()));
        assertThat(open("one").view().jobs()).map(Job::id).containsExactly(2L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunWhoseJobCannotBeStoredAtAllIsNotStartedAgainAfterARestart(boolean refusesItsRun) {
        Writer writer = open("one");
        run(writer, new MomArrived(new FromMom.Hello("n", Build.hardware("n"), List.of(), List.of())));
        long job = run(writer, submit("", Map.of()));
        run(writer, new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(job, List.of("n"))), node -> false));
        postgres.query(url, "ALTER TABLE jobs ADD CONSTRAINT planted CHECK (id <> 0) NOT VALID");
        if (refusesItsRun) {
            postgres.query(url, "ALTER TABLE runs ADD CHECK (job_id <> 0)");
        }
        FromMom.Ended ended =
                new FromMom.Ended(new RunId(job, 1), FromMom.Cause.EXITED, 0, Usage.NONE, writer.now(), null);
        run(writer, step -> Endings.reported(step, "n", ended));
        assertThat(postgres.query(url, "SELECT state FROM jobs")).containsExactly("R");

        Writer next = open("one");
        assertThat(next.view().jobs()).map(Job::letter).containsExactly('H');
        assertThat(next.faults().setAside()).containsOnlyKeys("job 0.srv");

        postgres.query(url, "ALTER TABLE jobs DROP CONSTRAINT planted");
        run(next, new JobControl(ROOT, new JobControl.Release(Holds.SYSTEM), List.of(job), Map.of()));
        assertThat(open("one").view().jobs()).map(Job::letter).containsExactly('Q');
    }

    @Test
    void aValueThatPostgresRefusesCostsOnlyItsOwnRequest() {
        Writer writer = open("one");
        postgres.query(url, "ALTER TABLE job_inputs ADD CHECK (record::text NOT LIKE '%poison%')");
        List<Future<Long>> replies = onLoop(() -> {
            List<Future<Long>> all = Stream.of("a", "b", "poison", "c")
                    .map(value -> writer.execute(submit("", Map.of("V", value))))
                    .toList();
            return Future.join(all).transform(done -> Future.succeededFuture(all));
        });

        assertThat(replies).map(Future::result).containsExactly(0L, 1L, null, 2L);
        assertThat(replies.get(2).cause()).hasMessageContaining("violates check constraint");
        assertThat(postgres.query(url, "SELECT epoch, next_job_id FROM lease")).containsExactly("1|3");
        assertThat(postgres.query(url, "SELECT count(*) FROM jobs")).containsExactly("3");
    }

    @Test
    void aSchemaFromALaterVersionIsRefused() {
        assertThat(postgres.query(url, "SELECT max(version::int) FROM flyway_schema_history"))
                .containsExactly("" + Versioned.SCHEMA.current());
        postgres.query(url, """
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 'test', 0, true)""");
        assertThatThrownBy(database::migrate).isInstanceOf(Fatal.class).hasMessageContaining("run the newer Partita");
        assertThatThrownBy(() -> open("a standby that started earlier")).hasMessageContaining("has schema 999");
        assertThat(postgres.query(url, "SELECT epoch FROM lease")).containsExactly("0");
    }

    private Writer open(String holder) {
        return open(holder, () -> Instant.ofEpochSecond(1_700_000_000));
    }

    private Writer open(String holder, InstantSource clock) {
        PgStore store = new PgStore(postgres.vertx(), database.connector(), holder, new SimpleMeterRegistry());
        Writer writer = new Writer(store, new Site("root", "head", Path.of("/"), ZoneOffset.UTC), clock);
        onLoop(writer::open);
        run(writer, new FoundCluster("srv"));
        return writer;
    }

    private <R> R run(Writer writer, Command<R> command) {
        return onLoop(() -> writer.execute(command));
    }

    private <R> R onLoop(Supplier<Future<R>> work) {
        return Future.<R>future(result -> loop.runOnContext(none -> work.get().onComplete(result)))
                .await();
    }

    private static Submit submit(String resources, Map<String, String> variables) {
        return new Submit(ROOT, Submission.verbatim("true", null, null, null, Build.pairs(resources), variables), null);
    }
}
