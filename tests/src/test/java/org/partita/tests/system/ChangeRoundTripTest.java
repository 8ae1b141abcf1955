package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.partita.core.api.ReservationRequest;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobRemark;
import org.partita.core.job.Owner;
import org.partita.core.json.Json;
import org.partita.core.limit.LimitEntity;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Actor;
import org.partita.core.state.BlockedClock;
import org.partita.core.state.BudgetSpending;
import org.partita.core.state.Change;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.ReservedTime;
import org.partita.server.ServerAssembly;
import org.partita.server.StateMachineFixture;
import org.partita.server.reservation.command.RequestReservation;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.PgStore;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.SharedFixtures;
import org.partita.tests.fixture.TestPostgres;

/** Commits every kind of {@link Change} to a real PostgreSQL, and reads it back. */
@ExtendWith(SharedFixtures.class)
class ChangeRoundTripTest {
    private final TestPostgres postgres;
    private final String url;
    private final PgStore store;
    private final Set<Class<?>> committed = new HashSet<>();
    private StateStore.LoadedState loaded;

    ChangeRoundTripTest(TestPostgres postgres) {
        this.postgres = postgres;
        url = postgres.newDatabase();
        PostgresDatabase database = PostgresDatabase.at(url);
        database.migrate();
        store = new PgStore(
                postgres.vertx(), database.connector(), "one", ServerAssembly.TABLES, new SimpleMeterRegistry());
        loaded = store.open().await();
    }

    @Test
    void everyKindOfChangeIsStored() {
        Job job = ModelFixtures.job(ModelFixtures.cluster(), 7, "workq", "ncpus=2");
        JobClass jobs = JobClass.of(job);
        LimitEntity alice = LimitEntity.parse("u:alice");
        Reservation reservation = reservation();

        // A job's cause is not stored apart from its comment, and must come back too.
        for (Job each :
                List.of(job, job.afterSetAside("of a test", 5), job.withRemark(JobRemark.Cause.DEADLOCKED, "of b"))) {
            assertLoadedUntilRemoved(new Change.PutJob(each), new Change.RemoveJob(7));
        }
        assertLoadedUntilRemoved(
                new Change.PutObject(new Partition("p", Settings.NONE)),
                new Change.RemoveObject(ObjectKind.PARTITION, "p"));
        assertLoadedUntilRemoved(
                new Change.PutReservation(reservation), new Change.RemoveReservation(reservation.number()));
        assertLoadedUntilRemoved(
                new Change.PutAccount(new FairshareAccount("default", "alice", 1.5, 100)),
                new Change.RemoveAccount("default", "alice"));
        assertLoadedUntilRemoved(
                new Change.PutSpending(new BudgetSpending("b", alice, 100, 2.5)),
                new Change.PutSpending(new BudgetSpending("b", alice, 100, 0)));
        assertLoadedUntilRemoved(
                new Change.PutBlockedClock(new BlockedClock(jobs, 30, 100L)), new Change.RemoveBlockedClock(jobs));

        // Report data is no part of the live state, so its rows are read instead.
        commit(new Change.PutServerUptime(100, 160));
        assertThat(postgres.query(url, "SELECT * FROM terms")).containsExactly("100|160");
        commit(new Change.AddClaimedIdleTime(new ClaimedIdleTime(
                new ClaimedIdleTime.Key(900, "p", ClaimedIdleTime.Cause.HELD, "7", "alice", "users", "x"),
                910,
                920,
                40)));
        assertThat(postgres.query(url, "SELECT * FROM held_time"))
                .containsExactly("900|p|held|7|alice|users|x|910|920|40");
        ChargeBasis charge = ChargeBasis.asRequested(2);
        commit(new Change.AddReservedTime(
                new ReservedTime("R1", new Owner("alice", List.of("users"), "head"), "x", charge, 100, 160), -1));
        assertThat(
                        postgres.query(
                                url,
                                "SELECT reservation, username, groupname, project, started, ended, sign, charge::text FROM reserved_time"))
                .containsExactly("R1|alice|users|x|100|160|-1|" + Json.text(charge));

        Change recentRuns = new Change.PutRecentRuns(new RecentRuns("alice", List.of(10L, 20L)));
        assertThat(commit(recentRuns)).containsExactly(recentRuns);

        assertThat(committed)
                .as("each kind of Change needs a sample in this test")
                .containsExactlyInAnyOrderElementsOf(kindsOf(Change.class).toList());
    }

    private void assertLoadedUntilRemoved(Change put, Change removal) {
        assertThat(commit(put)).containsExactly(put);
        assertThat(commit(removal)).isEmpty();
        // Within one batch, the last change to a row counts.
        assertThat(commit(put, removal, put)).containsExactly(put);
        assertThat(commit(put, removal)).isEmpty();
    }

    /** Commits one batch, and returns all that is loaded afterwards. */
    private List<Change> commit(Change... changes) {
        Stream.of(changes).forEach(change -> committed.add(change.getClass()));
        List<ChangeEntry> entries = Stream.of(changes)
                .map(change -> new ChangeEntry(change, ChangeAction.CHARGED, Actor.SERVER, 100, null, null, List.of()))
                .toList();
        store.commit(new StateStore.Batch(loaded.epoch(), loaded.revision(), 8, entries))
                .await();
        loaded = store.reload(loaded.epoch()).await();
        return loaded.changes();
    }

    private static Reservation reservation() {
        StateMachineFixture server = new StateMachineFixture();
        server.addNodes("n");
        server.run(new RequestReservation(
                StateMachineFixture.ROOT,
                new ReservationRequest(
                        server.now() + 600, null, 60L, false, null, null, null, null, List.of("n"), null, null),
                null));
        return server.view().reservations().all().iterator().next();
    }

    private static Stream<Class<?>> kindsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(ChangeRoundTripTest::kindsOf)
                : Stream.of(type);
    }
}
