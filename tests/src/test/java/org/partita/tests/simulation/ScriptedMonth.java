package org.partita.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.wire.FromMom;
import org.partita.server.ServerAssembly;
import org.partita.server.StateMachineFixture;
import org.partita.server.accounting.report.ReportRequest;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RerunJob;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.PgStore;
import org.partita.server.store.QueryPool;
import org.partita.server.store.postgres.PostgresDatabase;
import org.partita.tests.fixture.ReportFixtures;
import org.partita.tests.fixture.TestPostgres;

/**
 * A scripted month of workload on the real server and schedulers: March 2026 in Paris, where the 29th has 23 hours. The
 * script keeps its own notes of what happens, in whole minutes, so that tests can compute expected totals without the
 * server's records.
 */
public final class ScriptedMonth {
    public static final ZoneId ZONE = ZoneId.of("Europe/Paris");
    public static final int CPUS = 4;
    public static final Map<String, Double> RATES = Map.of("a1", 1.0, "a2", 2.0, "a3", 1.0, "b1", 0.0, "b2", 0.0);

    private static final long MINUTE = 60;
    private static final long HOUR = 3600;
    private static final long OPEN = Long.MAX_VALUE;
    private static final List<AuthenticatedCaller> USERS = List.of(
            new AuthenticatedCaller("alice", List.of("physics"), "head"),
            new AuthenticatedCaller("bob", List.of("physics"), "head"),
            new AuthenticatedCaller("carol", List.of("biology"), "head"));

    /** An interval on a node. The end is exclusive, and is Long.MAX_VALUE if the interval is still open. */
    public record Interval(String node, long from, long to) {
        public boolean covers(long time) {
            return from <= time && time < to;
        }
    }

    /** One chunk of a job during an interval in which it ran. A chunk has a gigabyte of memory for each CPU. */
    public record ChunkUse(ScriptedJob scriptedJob, Interval interval) {
        public boolean isBorrowed() {
            return !interval.node().startsWith(scriptedJob.partition());
        }
    }

    /** A job or a subjob. */
    public record ScriptedJob(
            long id, AuthenticatedCaller owner, String project, String partition, int cpusPerChunk, long submitted) {}

    /** A finished job, with its total wait and the length of its last run, in seconds. */
    public record FinishedJob(ScriptedJob scriptedJob, long at, long waited, long ran, int cpus) {}

    /** CPUs that were kept idle. The purpose is "held" or "reserved", followed by a group's name. */
    public record IdleCpus(String purpose, int cpus, Interval interval) {}

    public final InProcessCluster cluster = new InProcessCluster();
    public final List<ChunkUse> chunkUses = new ArrayList<>();
    public final List<FinishedJob> finished = new ArrayList<>();
    public final List<Interval> installed = new ArrayList<>();
    public final List<Interval> down = new ArrayList<>();
    public final List<Interval> offline = new ArrayList<>();
    public final List<Interval> asleep = new ArrayList<>();
    /** The intervals in which no server ran. */
    public final List<Interval> serverOutages = new ArrayList<>();

    public final List<IdleCpus> idleClaims = new ArrayList<>();
    public int requeues;

    private final Random random = new Random(7);
    private final Map<ScriptedJob, Long> waitingSince = new HashMap<>();
    private final Map<ScriptedJob, Long> secondsWaited = new HashMap<>();
    private final Map<ScriptedJob, Long> secondsRun = new HashMap<>();

    /** Plays the whole script, which ends late on 1 April with one job still running. */
    public ScriptedMonth() {
        advanceTo(at(LocalDate.of(2026, 2, 27), 0));
        cluster.addPartition("a", 2);
        cluster.addPartition("b", 2);
        Stream.of("a1", "a2", "b1", "b2").forEach(node -> installed.add(new Interval(node, now(), OPEN)));
        installed.forEach(each -> cluster.qmgr("set node " + each.node() + " charge_rate=" + RATES.get(each.node())));
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
        cluster.qmgr(
                "set server default node_fail_requeue=600", "set queue qa kill_delay=0", "set queue qb kill_delay=0");

        List<Runnable> episodes = List.of(
                this::playOvernightJobs,
                this::playRequeue,
                this::playSuspension,
                this::playLoan,
                this::playNodeDowntime,
                this::playArray,
                this::playRestartWithQueuedJob);
        List<Runnable> daytime =
                List.of(this::playDrain, this::playReservation, this::playNodeSleep, this::playServerOutage);
        for (LocalDate day = LocalDate.of(2026, 2, 28); day.getMonth() != Month.APRIL; day = day.plusDays(1)) {
            if (day.getMonth() == Month.MARCH) {
                advanceTo(at(day, 12));
                daytime.get(day.getDayOfMonth() % daytime.size()).run();
            }
            advanceTo(at(day, 20));
            if (day.getDayOfMonth() == 12) {
                addNode();
            }
            episodes.get(day.getDayOfYear() % episodes.size()).run();
        }
        noteStart(submit("a", 1, 3));
        advanceTo(at(LocalDate.of(2026, 4, 1), 23));
    }

    public static long at(LocalDate day, int hour) {
        return day.atTime(hour, 0).atZone(ZONE).toEpochSecond();
    }

    /** Returns the first day of the day, week or month that contains the time. */
    public static String periodOf(long time, String per) {
        LocalDate day = Instant.ofEpochSecond(time).atZone(ZONE).toLocalDate();
        return day.minusDays(
                        per.equals("day")
                                ? 0
                                : (per.equals("week") ? day.getDayOfWeek().getValue() : day.getDayOfMonth()) - 1)
                .toString();
    }

    public long now() {
        return cluster.server.now();
    }

    /** Replays all of the server's commits into a real database, and returns a query pool for it. */
    public QueryPool storeIn(TestPostgres postgres, String url) {
        return storeIn(cluster, postgres, url);
    }

    public static QueryPool storeIn(InProcessCluster cluster, TestPostgres postgres, String url) {
        PostgresDatabase database = PostgresDatabase.at(url);
        database.migrate();
        PgStore store = new PgStore(
                postgres.vertx(), database.connector(), "month", ServerAssembly.TABLES, new SimpleMeterRegistry());
        long epoch = store.open().await().epoch();
        for (StateStore.Batch batch : cluster.server.store.batches()) {
            store.commit(new StateStore.Batch(epoch, batch.revision(), batch.nextJobId(), batch.entries()))
                    .await();
        }
        return new QueryPool(postgres.vertx(), database.connector()).newReportPool();
    }

    /** Builds a report request from options such as "by=user per=day". */
    public ReportRequest reportRequest(AuthenticatedCaller caller, String words) {
        return ReportFixtures.request(
                words, caller, cluster.server.writer.roleOf(caller), cluster.server.view(), ZONE, now());
    }

    private void playOvernightJobs() {
        ScriptedJob wide = noteStart(submit("a", 2, 3));
        ScriptedJob free = noteStart(submit("b", 1, 4));
        advanceSomeHours();
        end(free);
        advance(7 * HOUR);
        end(wide);
    }

    private void playRequeue() {
        ScriptedJob scriptedJob = noteStart(submit("a", 1, 2));
        advanceSomeHours();
        control(new RerunJob(false), scriptedJob);
        noteRequeue(scriptedJob);
        noteStart(scriptedJob);
        advanceSomeHours();
        end(scriptedJob);
    }

    private void playSuspension() {
        ScriptedJob scriptedJob = noteStart(submit("a", 2, 4));
        for (int i = 0; i < 2; i++) {
            advanceSomeHours();
            control(OperatorSuspension.SUSPEND, scriptedJob);
            noteOffNodes(scriptedJob);
            advance(HOUR);
            control(OperatorSuspension.RESUME, scriptedJob);
            noteOnNodes(scriptedJob);
        }
        advance(5 * MINUTE);
        end(scriptedJob);
    }

    /** The lending partition gets a job while its nodes are lent, and the guest is evicted. */
    private void playLoan() {
        ScriptedJob own = noteStart(submit("a", nodesOfA(), 4));
        ScriptedJob guest = noteStart(submit("a", 2, 4));
        advanceSomeHours();
        ScriptedJob owners = submit("b", 2, 4);
        while (cluster.server.state(owners.id()) != 'R') {
            advance(MINUTE);
        }
        noteRequeue(guest);
        noteStart(owners);
        advance(HOUR);
        end(own);
        noteStart(guest);
        advanceSomeHours();
        end(guest);
        end(owners);
    }

    private void playNodeDowntime() {
        ScriptedJob scriptedJob = noteStart(submit("b", 1, 4));
        advanceSomeHours();
        String node = cluster.nodesOf(scriptedJob.id()).get(0);
        long failed = now();
        cluster.momLink(node).disconnect();
        advance(10 * MINUTE);
        noteRequeue(scriptedJob);
        noteStart(scriptedJob);
        advanceSomeHours();
        end(scriptedJob);
        cluster.startMom(node);
        cluster.runUntilIdle();
        down.add(new Interval(node, failed, now()));

        long closed = now();
        cluster.qmgr("set node a2 state=offline");
        advance(HOUR);
        cluster.qmgr("set node a2 state=free");
        offline.add(new Interval("a2", closed, now()));
    }

    private void playArray() {
        ScriptedJob array = submit("a", 1, 1, ",array_indices_submitted=1-3");
        List<ScriptedJob> subjobs = IntStream.rangeClosed(1, 3)
                .mapToObj(index -> new ScriptedJob(
                        JobIds.subjob(array.id(), index), array.owner(), array.project(), "a", 1, now()))
                .map(this::noteStart)
                .toList();
        for (ScriptedJob subjob : subjobs) {
            advanceSomeHours();
            end(subjob);
        }
    }

    /** The server restarts while one job runs and another waits. */
    private void playRestartWithQueuedJob() {
        ScriptedJob first = noteStart(submit("b", 2, 4));
        ScriptedJob second = submit("b", 1, 1);
        advanceSomeHours();
        cluster.restartServer();
        advanceSomeHours();
        end(first);
        noteStart(second);
        advanceSomeHours();
        end(second);
    }

    /**
     * A wide job waits for one node while the other is idle. The server restarts, and later a busy node goes offline.
     */
    private void playDrain() {
        ScriptedJob narrow = noteStart(submit("b", 1, 4));
        String busy = cluster.nodesOf(narrow.id()).get(0);
        advance(7 * MINUTE);
        ScriptedJob wide = submit("b", 2, 3);
        long since = now();
        advanceSomeHours();
        cluster.restartServer();
        advance(HOUR);
        idleClaims.add(new IdleCpus(
                "held " + wide.owner().groups().get(0),
                3,
                new Interval(busy.equals("b1") ? "b2" : "b1", since, now())));
        end(narrow);
        noteStart(wide);
        cluster.qmgr("set node b1 state=offline");
        advance(20 * MINUTE);
        cluster.qmgr("set node b1 state=free");
        offline.add(new Interval("b1", now() - 20 * MINUTE, now()));
        end(wide);
    }

    private void playReservation() {
        ReservationFixture reservations = new ReservationFixture(cluster);
        List<String> nodes = reservations.nodesOf(reservations.reserve("start=600 duration=7200 select=2:ncpus=3"));
        advance(10 * MINUTE);
        nodes.forEach(node ->
                idleClaims.add(new IdleCpus("reserved users", 3, new Interval(node, now(), now() + 2 * HOUR))));
        advance(2 * HOUR);
    }

    private void playNodeSleep() {
        cluster.qmgr(
                "set node a1 poweroff_eligible=true",
                "set server default power_sleep_command=/sleep power_wake_command=/wake power_idle_time=600");
        advance(MINUTE);
        advance(10 * MINUTE);
        long since = now();
        advanceSomeHours();
        cluster.qmgr("unset server default power_idle_time");
        advance(MINUTE);
        advance(MINUTE);
        asleep.add(new Interval("a1", since, now()));
    }

    /** A job keeps running while no server is up. */
    private void playServerOutage() {
        ScriptedJob scriptedJob = noteStart(submit("a", 1, 3));
        advance(HOUR);
        installed.forEach(each -> serverOutages.add(new Interval(each.node(), now(), now() + 2 * HOUR)));
        cluster.server.advance(2 * HOUR);
        cluster.restartServer();
        advance(HOUR);
        end(scriptedJob);
    }

    private void addNode() {
        cluster.startMom("a3");
        cluster.runUntilIdle();
        cluster.qmgr("set node a3 partition=a");
        installed.add(new Interval("a3", now(), OPEN));
    }

    private int nodesOfA() {
        return (int)
                installed.stream().filter(each -> each.node().startsWith("a")).count();
    }

    private ScriptedJob submit(String partition, int chunks, int cpus) {
        return submit(partition, chunks, cpus, "");
    }

    private ScriptedJob submit(String partition, int chunks, int cpus, String more) {
        AuthenticatedCaller owner = USERS.get(random.nextInt(USERS.size()));
        String project = random.nextBoolean() ? "climate" : "fusion";
        long id = cluster.submitOnly(
                owner,
                Integer.MAX_VALUE,
                "select=%d:ncpus=%d:mem=%dgb,place=scatter,walltime=48:00:00".formatted(chunks, cpus, cpus),
                "queue=q" + partition + ",project=" + project + more);
        cluster.runUntilIdle();
        return new ScriptedJob(id, owner, project, partition, cpus, now());
    }

    private ScriptedJob noteStart(ScriptedJob scriptedJob) {
        secondsWaited.merge(
                scriptedJob, now() - waitingSince.getOrDefault(scriptedJob, scriptedJob.submitted()), Long::sum);
        secondsRun.put(scriptedJob, 0L);
        noteOnNodes(scriptedJob);
        return scriptedJob;
    }

    private void noteOnNodes(ScriptedJob scriptedJob) {
        assertThat(cluster.server.state(scriptedJob.id()))
                .as("%s at %s", scriptedJob, Instant.ofEpochSecond(now()))
                .isEqualTo('R');
        cluster.nodesOf(scriptedJob.id())
                .forEach(node -> chunkUses.add(new ChunkUse(scriptedJob, new Interval(node, now(), OPEN))));
    }

    /** Closes the job's open intervals, and returns the number of CPUs that it had. */
    private int noteOffNodes(ScriptedJob scriptedJob) {
        List<ChunkUse> open = chunkUses.stream()
                .filter(each -> each.scriptedJob().equals(scriptedJob)
                        && each.interval().to() == OPEN)
                .toList();
        chunkUses.removeAll(open);
        open.forEach(each -> chunkUses.add(new ChunkUse(
                scriptedJob,
                new Interval(each.interval().node(), each.interval().from(), now()))));
        secondsRun.merge(scriptedJob, now() - open.get(0).interval().from(), Long::sum);
        return open.size() * scriptedJob.cpusPerChunk();
    }

    private void noteRequeue(ScriptedJob scriptedJob) {
        noteOffNodes(scriptedJob);
        waitingSince.put(scriptedJob, now());
        requeues++;
    }

    private void end(ScriptedJob scriptedJob) {
        assertThat(cluster.server.endRun(scriptedJob.id(), FromMom.EndCause.EXITED, 0))
                .isTrue();
        cluster.runUntilIdle();
        int cpus = noteOffNodes(scriptedJob);
        finished.add(
                new FinishedJob(scriptedJob, now(), secondsWaited.get(scriptedJob), secondsRun.get(scriptedJob), cpus));
    }

    private void control(JobControl.Operation operation, ScriptedJob scriptedJob) {
        assertThat(cluster.server.control(StateMachineFixture.ROOT, operation, scriptedJob.id()))
                .isEmpty();
        cluster.runUntilIdle();
    }

    private void advanceSomeHours() {
        advance(MINUTE * (60 + random.nextInt(240)));
    }

    private void advanceTo(long time) {
        advance(time - now());
    }

    private void advance(long seconds) {
        assertThat(seconds).isPositive();
        cluster.server.advance(seconds - 1);
        cluster.advance(1);
    }
}
