package org.partita.tests.system;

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
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.home.FormatVersion;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.json.Json;
import org.partita.core.limit.LimitEntity;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.server.ServerAssembly;
import org.partita.server.config.command.ConfigureObject;
import org.partita.server.config.command.InitializeCluster;
import org.partita.server.config.command.RenewBudgets;
import org.partita.server.event.EventLogReader;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.QueueDueJobs;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.job.command.StartJobs;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.job.estimate.SimilarRunFinder;
import org.partita.server.job.store.JobHistory;
import org.partita.server.job.store.JobPayloadStore;
import org.partita.server.job.store.JobTraceReader;
import org.partita.server.job.store.RetentionPurger;
import org.partita.server.node.command.MarkNodesDown;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.reservation.command.DeleteReservation;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.security.AccessToken;
import org.partita.server.security.TokenRegistry;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.StateCommand;
import org.partita.server.state.writer.Writer;
import org.partita.server.store.PgStore;
import org.partita.server.store.QueryPool;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/** Tests the writer against a real PostgreSQL. */
@ExtendWith(SharedFixtures.class)
class WriterWithPostgresTest {
    private static final AuthenticatedCaller ROOT = new AuthenticatedCaller("root", List.of("root"), "head");

    private final TestPostgres postgres;
    private final String url;
    private final PostgresDatabase database;
    private final Context loop;

    WriterWithPostgresTest(TestPostgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        database = PostgresDatabase.at(url);
        database.migrate();
        loop = postgres.vertx().getOrCreateContext();
    }

    @Test
    void aNewTermLoadsExactlyTheLiveState() {
        Writer writer = open("one");
        run(writer, new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())));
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
        QueryPool queryPool = new QueryPool(postgres.vertx(), database.connector());
        writer.addObserver(queryPool.leaseFollower(writer));
        Future.future(opened ->
                        loop.runOnContext(none -> writer.open().onComplete(done -> opened.complete(), opened::fail)))
                .await();
        TokenRegistry tokenRegistry = new TokenRegistry(postgres.vertx(), queryPool, writer::now);
        tokenRegistry.create(ROOT, "before", false, null, null).await();
        open("one");
        assertThatThrownBy(tokenRegistry.create(ROOT, "after", false, null, null)::await)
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
        EventLogReader log = new EventLogReader(new QueryPool(postgres.vertx(), database.connector()), () -> "srv");
        postgres.query(url, "DELETE FROM events WHERE revision <= " + (listed + 1) + " RETURNING revision");

        assertThat(log.read(listed + 1, writer.revision()).await().events())
                .map(ownedEvent -> ownedEvent.event().id())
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
                new SubmitJob(
                        ROOT,
                        SubmitRequest.verbatim(
                                "true", null, null, Map.of("depend", "afternotok:" + parent), null, null),
                        null)));
        Job ended = writer.view()
                .job(0)
                .orElseThrow()
                .withState(new JobState.Finished(null, new JobOutcome(1, 0, ResourceUsage.NONE, null)), 1);
        postgres.query(
                url,
                "UPDATE jobs SET finished_at = now(), record = '" + Json.text(ended) + "' WHERE id = 0 RETURNING id");
        postgres.query(url, "DELETE FROM jobs WHERE id = 1 RETURNING id");

        run(open("one"), new QueueDueJobs());
        assertThat(postgres.query(url, "SELECT id, state FROM jobs WHERE id > 1 ORDER BY id"))
                .containsExactly("2|F", "3|Q");
    }

    @Test
    void dependenciesThatWereMetLatelyOutlastAPurgeAndANewTerm() {
        Writer writer = open("one");
        List<Long> parents = run(
                writer,
                transaction -> Stream.generate(() -> submit("", Map.of()).decide(transaction))
                        .limit(400)
                        .toList());
        String depend = parents.stream().map(parent -> ":" + parent).collect(Collectors.joining("", "afterany", ""));
        long last = run(
                writer,
                new SubmitJob(
                        ROOT, SubmitRequest.verbatim("true", null, null, Map.of("depend", depend), null, null), null));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), parents.subList(0, 40), Map.of()));
        new RetentionPurger(new QueryPool(postgres.vertx(), database.connector()))
                .purge(
                        writer.view().server(),
                        2_000_000_000,
                        writer.view().dependents().decidingJobs().collect(Collectors.toSet()))
                .await();

        Writer next = open("one");
        Job loaded = next.view().job(last).orElseThrow();
        assertThat(loaded.dependencies().named()).hasSize(400);
        assertThat(next.view().dependents().unmet(loaded).named()).hasSize(360);
        run(next, new JobControl(ROOT, new JobControl.Delete(false, false), parents.subList(40, 400), Map.of()));
        assertThat(next.view().job(last).orElseThrow().stateLetter()).isEqualTo('Q');
    }

    @Test
    void aNewTermLoadsWhatWasChargedToABudgetUntilThatIsDeleted() {
        Writer writer = open("one");
        run(
                writer,
                new ConfigureObject(
                        ROOT,
                        ConfigureObject.Verb.CREATE,
                        ObjectKind.BUDGET,
                        "cpu",
                        List.of(AttributeEdit.set("user", "root"), AttributeEdit.set("amount", "9"))));
        BudgetAccount budgetAccount = writer.view()
                .budgets()
                .accountsOf(List.of(new LimitEntity(LimitEntity.Type.USER, "root")))
                .get(0);
        run(writer, transaction -> {
            transaction.change(
                    transaction.state().budgets().charge(budgetAccount, 2.5), ChangeAction.CHARGED, Actor.SERVER);
            return true;
        });
        Writer next = open("one");
        assertThat(next.view().budgets().balance(budgetAccount)).isEqualTo(6.5);
        run(next, new ConfigureObject(ROOT, ConfigureObject.Verb.DELETE, ObjectKind.BUDGET, "cpu", List.of()));
        assertThat(postgres.query(url, "SELECT * FROM budget_spending")).isEmpty();
    }

    @Test
    void aNewTermLoadsReservationsAndGoesOnNumberingAfterThem() {
        Writer writer = open("one");
        run(writer, new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())));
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
        run(writer, new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())));
        run(writer, transaction -> {
            long job = submit("select=2:ncpus=2:mem=1kb", Map.of()).decide(transaction);
            new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(job, List.of("n", "n"))), node -> false)
                    .decide(transaction);
            return new JobControl(ROOT, new JobControl.Delete(true, true), List.of(job), Map.of()).decide(transaction);
        });

        assertThat(postgres.query(url, "SELECT job_id, run, ending, ncpus, requested ->> 'mem' FROM runs"))
                .containsExactly("0|1|deleted|4|2048");
        assertThat(postgres.query(url, "SELECT node, ncpus, ended - started, resources ->> 'mem' FROM stretches"))
                .containsExactly("n|4|0|2048");
    }

    @Test
    void aRowMayChangeSeveralTimesInOneCommit() {
        run(open("one"), transaction -> {
            long job = submit("", Map.of()).decide(transaction);
            new JobControl(ROOT, new JobControl.Delete(false, true), List.of(job), Map.of()).decide(transaction);
            Stream.of(ConfigureObject.Verb.CREATE, ConfigureObject.Verb.DELETE, ConfigureObject.Verb.CREATE)
                    .forEach(verb ->
                            new ConfigureObject(ROOT, verb, ObjectKind.QUEUE, "q", List.of()).decide(transaction));
            return job;
        });
        assertThat(postgres.query(url, "SELECT name FROM queues UNION ALL SELECT name FROM jobs"))
                .containsExactlyInAnyOrder("workq", "q");
    }

    @Test
    void aNodesHistoryHasOneSpanForEachChangeThatItRecords() {
        AtomicLong clock = new AtomicLong();
        Writer writer = open("one", () -> Instant.ofEpochSecond(clock.get()));
        Function<AttributeEdit, StateCommand<?>> set =
                edit -> new ConfigureObject(ROOT, ConfigureObject.Verb.CHANGE, ObjectKind.NODE, "n", List.of(edit));
        run(writer, new ConfigureObject(ROOT, ConfigureObject.Verb.CREATE, ObjectKind.NODE, "n", List.of()));
        for (StateCommand<?> command : List.of(
                new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())),
                set.apply(new AttributeEdit("comment", AttributeEdit.Op.SET, "no matter")),
                set.apply(new AttributeEdit("partition", AttributeEdit.Op.SET, "p")),
                set.apply(new AttributeEdit("resources_available.ncpus", AttributeEdit.Op.SET, "6")),
                set.apply(new AttributeEdit("state", AttributeEdit.Op.SET, "offline")),
                new MarkNodesDown(List.of("n")),
                new ConfigureObject(ROOT, ConfigureObject.Verb.DELETE, ObjectKind.NODE, "n", List.of()))) {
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
        JobPayloadStore jobPayloadStore = new JobPayloadStore(new QueryPool(postgres.vertx(), database.connector()));
        assertThat(jobPayloadStore.load(job).await().orElseThrow().input().variables())
                .containsAllEntriesOf(variables);
    }

    @Test
    void aServerThatWasReplacedCommitsNothing() {
        Writer old = open("one");
        assertThatThrownBy(() -> open("two")).isInstanceOf(PgStore.LeaseTakenException.class);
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
        JobHistory history = new JobHistory(new QueryPool(postgres.vertx(), database.connector()));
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
        QueryPool queryPool = new QueryPool(postgres.vertx(), database.connector());
        TokenRegistry first = new TokenRegistry(postgres.vertx(), queryPool, clock::get);
        String brief =
                onLoop(() -> first.create(ROOT, "brief", true, 1060L, null)).token();
        String maker = onLoop(() -> first.create(ROOT, null, false, null, null)).token();
        AccessToken revoked = first.find(maker).orElseThrow();
        onLoop(() -> first.create(ROOT, "made", false, null, revoked));
        assertThat(onLoop(() -> first.revoke(revoked))).hasSize(2);

        TokenRegistry next = new TokenRegistry(postgres.vertx(), queryPool, clock::get);
        onLoop(next::load);
        AccessToken kept = first.find(brief).orElseThrow();
        assertThat(next.validTokens()).containsExactly(kept);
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
        String query = SimilarRunFinder.QUERY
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
                transaction -> IntStream.range(0, 2100)
                        .mapToObj(i -> new JobControl(
                                        ROOT,
                                        new JobControl.Delete(false, false),
                                        List.of(submit("", Map.of()).decide(transaction)),
                                        Map.of())
                                .decide(transaction))
                        .toList());
        assertThat(postgres.query(url, "SELECT count(*) FROM jobs")).containsExactly("2100");
        new JobHistory(new QueryPool(postgres.vertx(), database.connector()))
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

        new RetentionPurger(new QueryPool(postgres.vertx(), database.connector()))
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
        RetentionPurger retentionPurger = new RetentionPurger(new QueryPool(postgres.vertx(), database.connector()));
        String counts =
                "SELECT (SELECT count(*) FROM runs), (SELECT count(*) FROM stretches), (SELECT count(*) FROM node_spans), count(*) FROM held_time";

        retentionPurger.purge(server, 2_000_000_000, Set.of()).await();
        assertThat(postgres.query(url, counts)).containsExactly("3000|3000|3000|2");
        retentionPurger
                .purge(server.with(server.settings().with(Server.ACCOUNTING_DURATION, "1000")), 3501, Set.of())
                .await();
        assertThat(postgres.query(url, counts)).containsExactly("500|501|501|1");
    }

    @Test
    void whatAnUnreadableRuleGovernedComesFromTheRecordOfChanges() {
        Writer writer = open("one");
        create(
                writer,
                ObjectKind.RESOURCE,
                "color",
                AttributeEdit.set("type", "string"),
                AttributeEdit.set("flag", "h"));
        create(
                writer,
                ObjectKind.ACCESS,
                "red",
                AttributeEdit.set("nodes_with.color", "red"),
                AttributeEdit.set("acl_users", "bob"));
        create(writer, ObjectKind.HOOK, "fees", AttributeEdit.set("event", "queuejob"));
        run(
                writer,
                new ConfigureObject(
                        ROOT,
                        ConfigureObject.Verb.CHANGE,
                        ObjectKind.HOOK,
                        "fees",
                        List.of(AttributeEdit.set("event", "modifyjob,resvsub"))));
        create(writer, ObjectKind.BUDGET, "cpu", AttributeEdit.set("user", "alice"), AttributeEdit.set("amount", "5"));
        create(
                writer,
                ObjectKind.QUEUE,
                "east",
                AttributeEdit.set("queue_type", "execution"),
                AttributeEdit.set("partition", "p"));
        create(writer, ObjectKind.SCHED, "s", AttributeEdit.set("partition", "p"));
        for (String table : List.of("resources", "access_rules", "hooks", "budgets", "queues", "schedulers")) {
            postgres.query(url, "UPDATE " + table + " SET record = '7' WHERE name NOT IN ('workq', 'default')");
        }

        Writer next = open("one");
        run(next, new RenewBudgets());
        ClusterState view = next.view();
        assertThat(view.unreadableObjects()).map(ConfigObject::name).containsExactly("color", "red", "fees", "cpu");
        assertThat(Stream.of(HookEvent.values())
                        .filter(event -> UnreadableConfigCheck.checkHookEvent(view, event)
                                .isPresent()))
                .containsExactly(HookEvent.MODIFYJOB, HookEvent.RESVSUB);
        assertThat(view.find(ObjectKind.ACCESS, "red").orElseThrow().settings().has(AccessRule.NODES_WITH))
                .isTrue();
        assertThat(((Budget) view.find(ObjectKind.BUDGET, "cpu").orElseThrow()).entities())
                .map(LimitEntity::name)
                .containsExactly("alice");
        assertThat(PartitionAccess.admits(view, "p", ROOT.asOwner())).isFalse();
        assertThat(view.schedOf("p").orElseThrow().settings().get(Sched.RESV_ENABLE))
                .isFalse();
        assertThat(postgres.query(url, "SELECT record::text FROM budgets")).containsExactly("7");

        // A change that does not complete the repair leaves the record set aside, before and after a restart.
        run(
                next,
                new ConfigureObject(
                        ROOT,
                        ConfigureObject.Verb.CHANGE,
                        ObjectKind.BUDGET,
                        "cpu",
                        List.of(AttributeEdit.set("comment", "soon"))));
        assertThat(next.faults().setAside().get("budget cpu")).contains("unset budget cpu unreadable");
        assertThat(open("one").faults().setAside()).containsKey("budget cpu");
    }

    private void create(Writer writer, ObjectKind kind, String name, AttributeEdit... edits) {
        run(writer, new ConfigureObject(ROOT, ConfigureObject.Verb.CREATE, kind, name, List.of(edits)));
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
        run(writer, new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())));
        List<Long> jobs = Stream.generate(() -> run(writer, submit("", Map.of())))
                .limit(3)
                .toList();
        run(writer, new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(0, List.of("n"))), node -> false));
        run(writer, new JobControl(ROOT, new JobControl.Delete(false, false), List.of(1L), Map.of()));
        postgres.query(url, "UPDATE jobs SET record = (" + record + ")::json WHERE id < 2");
        postgres.query(url, "UPDATE events SET detail = '7' WHERE kind = 'job'");

        Writer next = open("one");
        QueryPool queryPool = new QueryPool(postgres.vertx(), database.connector());
        assertThat(next.view().jobs()).map(Job::stateLetter).containsExactly('H', 'Q');
        assertThat(next.faults().setAside()).containsOnlyKeys("job 0.srv");
        assertThat(postgres.query(url, "SELECT ended IS NULL FROM stretches")).containsExactly("false");
        assertThat(new JobHistory(queryPool).find(jobs, 0).await()).map(Job::id).containsExactly(1L);
        assertThat(new JobTraceReader(queryPool).eventsOf(1).await()).hasSize(2);
        assertThat(new EventLogReader(queryPool, () -> "srv")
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
        run(writer, new RegisterMom(new FromMom.Hello("n", ModelFixtures.hardware("n"), List.of(), List.of())));
        long job = run(writer, submit("", Map.of()));
        run(writer, new StartJobs(Sched.DEFAULT, List.of(new FromSched.Start(job, List.of("n"))), node -> false));
        postgres.query(url, "ALTER TABLE jobs ADD CONSTRAINT planted CHECK (id <> 0) NOT VALID");
        if (refusesItsRun) {
            postgres.query(url, "ALTER TABLE runs ADD CHECK (job_id <> 0)");
        }
        FromMom.Ended ended = new FromMom.Ended(
                new RunId(job, 1), FromMom.EndCause.EXITED, 0, ResourceUsage.NONE, writer.now(), null);
        run(writer, transaction -> RunCompletion.applyEndReport(transaction, "n", ended));
        assertThat(postgres.query(url, "SELECT state FROM jobs")).containsExactly("R");

        Writer next = open("one");
        assertThat(next.view().jobs()).map(Job::stateLetter).containsExactly('H');
        assertThat(next.faults().setAside()).containsOnlyKeys("job 0.srv");

        postgres.query(url, "ALTER TABLE jobs DROP CONSTRAINT planted");
        run(next, new JobControl(ROOT, new JobControl.Release(Holds.SYSTEM), List.of(job), Map.of()));
        assertThat(open("one").view().jobs()).map(Job::stateLetter).containsExactly('Q');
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
                .containsExactly("" + FormatVersion.SCHEMA.current());
        postgres.query(url, """
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 'test', 0, true)""");
        assertThatThrownBy(database::migrate)
                .isInstanceOf(FatalException.class)
                .hasMessageContaining("run the newer Partita");
        assertThatThrownBy(() -> open("a standby that started earlier")).hasMessageContaining("has schema 999");
        assertThat(postgres.query(url, "SELECT epoch FROM lease")).containsExactly("0");
    }

    private Writer open(String holder) {
        return open(holder, () -> Instant.ofEpochSecond(1_700_000_000));
    }

    private Writer open(String holder, InstantSource clock) {
        PgStore store = new PgStore(
                postgres.vertx(), database.connector(), holder, ServerAssembly.TABLES, new SimpleMeterRegistry());
        Writer writer = new Writer(
                store, new ServerIdentity("root", "head", Path.of("/"), ZoneOffset.UTC), clock, ServerAssembly.RULES);
        onLoop(writer::open);
        run(writer, new InitializeCluster("srv"));
        return writer;
    }

    private <R> R run(Writer writer, StateCommand<R> command) {
        return onLoop(() -> writer.execute(command));
    }

    private <R> R onLoop(Supplier<Future<R>> work) {
        return Future.<R>future(result -> loop.runOnContext(none -> work.get().onComplete(result)))
                .await();
    }

    private static SubmitJob submit(String resources, Map<String, String> variables) {
        return new SubmitJob(
                ROOT,
                SubmitRequest.verbatim("true", null, null, null, ModelFixtures.parsePairs(resources), variables),
                null);
    }
}
