package org.partita.tests.ensemble;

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
import org.partita.server.TestServer;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Rerun;
import org.partita.server.machine.job.Suspension;
import org.partita.server.postgres.Database;
import org.partita.server.report.Inquiry;
import org.partita.server.store.PgStore;
import org.partita.server.store.Queries;
import org.partita.server.writer.Store;
import org.partita.tests.fixture.Inquiries;
import org.partita.tests.fixture.Postgres;

/**
 * March 2026 in Paris, where the 29th has 23 hours, lived by the real server and schedulers. The script notes what it
 * makes happen by its own reading of the clock, in whole minutes, so that a test can count without the server's records.
 */
final class ScriptedMonth {
    static final ZoneId ZONE = ZoneId.of("Europe/Paris");
    static final int CPUS = 4;
    static final Map<String, Double> RATES = Map.of("a1", 1.0, "a2", 2.0, "a3", 1.0, "b1", 0.0, "b2", 0.0);

    private static final long MINUTE = 60;
    private static final long HOUR = 3600;
    private static final long OPEN = Long.MAX_VALUE;
    private static final List<Caller> USERS = List.of(
            new Caller("alice", List.of("physics"), "head"),
            new Caller("bob", List.of("physics"), "head"),
            new Caller("carol", List.of("biology"), "head"));

    /** Something that lasted until just before "to", which is Long.MAX_VALUE if it goes on. */
    record Interval(String node, long from, long to) {
        boolean covers(long time) {
            return from <= time && time < to;
        }
    }

    /** One chunk of a job while it ran. Each takes a gigabyte for each CPU. */
    record Held(Task task, Interval on) {
        boolean isBorrowed() {
            return !on.node().startsWith(task.partition());
        }
    }

    /** A job or a subjob. */
    record Task(long id, Caller owner, String project, String partition, int cpusAChunk, long submitted) {}

    /** A job that finished, with the seconds that it waited in all and ran for the last time. */
    record Finish(Task task, long at, long waited, long ran, int cpus) {}

    /** Idle CPUs, and what they were kept for: "held" or "reserved", and a group. */
    record Kept(String what, int cpus, Interval on) {}

    final Ensemble cluster = new Ensemble();
    final List<Held> held = new ArrayList<>();
    final List<Finish> finished = new ArrayList<>();
    final List<Interval> installed = new ArrayList<>();
    final List<Interval> down = new ArrayList<>();
    final List<Interval> offline = new ArrayList<>();
    final List<Interval> asleep = new ArrayList<>();
    /** While no server ran. */
    final List<Interval> unserved = new ArrayList<>();

    final List<Kept> kept = new ArrayList<>();
    int requeues;

    private final Random random = new Random(7);
    private final Map<Task, Long> waitingSince = new HashMap<>();
    private final Map<Task, Long> waited = new HashMap<>();
    private final Map<Task, Long> ran = new HashMap<>();

    /** Ends late on the 1st of April, with a job still running. */
    ScriptedMonth() {
        until(at(LocalDate.of(2026, 2, 27), 0));
        cluster.partition("a", 2);
        cluster.partition("b", 2);
        Stream.of("a1", "a2", "b1", "b2").forEach(node -> installed.add(new Interval(node, now(), OPEN)));
        installed.forEach(each -> cluster.qmgr("set node " + each.node() + " charge_rate=" + RATES.get(each.node())));
        cluster.qmgr("set partition a borrow_enable=true", "set partition b lend_enable=true");
        cluster.qmgr(
                "set server default node_fail_requeue=600", "set queue qa kill_delay=0", "set queue qb kill_delay=0");

        List<Runnable> episodes = List.of(
                this::overnight,
                this::requeue,
                this::suspension,
                this::loan,
                this::downtime,
                this::array,
                this::queueing);
        List<Runnable> daytime = List.of(this::drain, this::reservation, this::sleep, this::outage);
        for (LocalDate day = LocalDate.of(2026, 2, 28); day.getMonth() != Month.APRIL; day = day.plusDays(1)) {
            if (day.getMonth() == Month.MARCH) {
                until(at(day, 12));
                daytime.get(day.getDayOfMonth() % daytime.size()).run();
            }
            until(at(day, 20));
            if (day.getDayOfMonth() == 12) {
                grow();
            }
            episodes.get(day.getDayOfYear() % episodes.size()).run();
        }
        began(submit("a", 1, 3));
        until(at(LocalDate.of(2026, 4, 1), 23));
    }

    static long at(LocalDate day, int hour) {
        return day.atTime(hour, 0).atZone(ZONE).toEpochSecond();
    }

    /** The first day of the period that a time is in. */
    static String periodOf(long time, String per) {
        LocalDate day = Instant.ofEpochSecond(time).atZone(ZONE).toLocalDate();
        return day.minusDays(
                        per.equals("day")
                                ? 0
                                : (per.equals("week") ? day.getDayOfWeek().getValue() : day.getDayOfMonth()) - 1)
                .toString();
    }

    long now() {
        return cluster.server.now();
    }

    /** Commits all that the server has committed to a real database as well, and gives the way to read it. */
    Queries storeIn(Postgres postgres, String url) {
        return storeIn(cluster, postgres, url);
    }

    static Queries storeIn(Ensemble cluster, Postgres postgres, String url) {
        Database database = Database.at(url);
        database.migrate();
        PgStore store = new PgStore(postgres.vertx(), database.connector(), "month", new SimpleMeterRegistry());
        long epoch = store.open().await().epoch();
        for (Store.Batch batch : cluster.server.store.batches()) {
            store.commit(new Store.Batch(epoch, batch.revision(), batch.nextJobId(), batch.entries()))
                    .await();
        }
        return new Queries(postgres.vertx(), database.connector()).apart();
    }

    /** Asks in words such as "by=user per=day". */
    Inquiry inquiry(Caller caller, String words) {
        return Inquiries.of(words, caller, cluster.server.writer.role(caller), cluster.server.view(), ZONE, now());
    }

    private void overnight() {
        Task wide = began(submit("a", 2, 3));
        Task free = began(submit("b", 1, 4));
        someHours();
        end(free);
        pass(7 * HOUR);
        end(wide);
    }

    private void requeue() {
        Task task = began(submit("a", 1, 2));
        someHours();
        order(new Rerun(false), task);
        requeued(task);
        began(task);
        someHours();
        end(task);
    }

    private void suspension() {
        Task task = began(submit("a", 2, 4));
        for (int i = 0; i < 2; i++) {
            someHours();
            order(Suspension.BEGIN, task);
            left(task);
            pass(HOUR);
            order(Suspension.END, task);
            onNodes(task);
        }
        pass(5 * MINUTE);
        end(task);
    }

    /** The owner's job comes when its nodes are lent, and the guest is evicted. */
    private void loan() {
        Task own = began(submit("a", nodesOfA(), 4));
        Task guest = began(submit("a", 2, 4));
        someHours();
        Task owners = submit("b", 2, 4);
        while (cluster.server.state(owners.id()) != 'R') {
            pass(MINUTE);
        }
        requeued(guest);
        began(owners);
        pass(HOUR);
        end(own);
        began(guest);
        someHours();
        end(guest);
        end(owners);
    }

    private void downtime() {
        Task task = began(submit("b", 1, 4));
        someHours();
        String node = cluster.nodesOf(task.id()).get(0);
        long failed = now();
        cluster.mom(node).cut();
        pass(10 * MINUTE);
        requeued(task);
        began(task);
        someHours();
        end(task);
        cluster.startMom(node);
        cluster.settle();
        down.add(new Interval(node, failed, now()));

        long closed = now();
        cluster.qmgr("set node a2 state=offline");
        pass(HOUR);
        cluster.qmgr("set node a2 state=free");
        offline.add(new Interval("a2", closed, now()));
    }

    private void array() {
        Task array = submit("a", 1, 1, ",array_indices_submitted=1-3");
        List<Task> subjobs = IntStream.rangeClosed(1, 3)
                .mapToObj(index ->
                        new Task(JobIds.subjob(array.id(), index), array.owner(), array.project(), "a", 1, now()))
                .map(this::began)
                .toList();
        for (Task subjob : subjobs) {
            someHours();
            end(subjob);
        }
    }

    /** The server restarts while one job runs and another waits. */
    private void queueing() {
        Task first = began(submit("b", 2, 4));
        Task second = submit("b", 1, 1);
        someHours();
        cluster.restart();
        someHours();
        end(first);
        began(second);
        someHours();
        end(second);
    }

    /** A wide job waits for one node while the other stands idle. The server restarts, and the busy node goes offline. */
    private void drain() {
        Task narrow = began(submit("b", 1, 4));
        String busy = cluster.nodesOf(narrow.id()).get(0);
        pass(7 * MINUTE);
        Task wide = submit("b", 2, 3);
        long since = now();
        someHours();
        cluster.restart();
        pass(HOUR);
        kept.add(new Kept(
                "held " + wide.owner().groups().get(0),
                3,
                new Interval(busy.equals("b1") ? "b2" : "b1", since, now())));
        end(narrow);
        began(wide);
        cluster.qmgr("set node b1 state=offline");
        pass(20 * MINUTE);
        cluster.qmgr("set node b1 state=free");
        offline.add(new Interval("b1", now() - 20 * MINUTE, now()));
        end(wide);
    }

    private void reservation() {
        Reserving reserving = new Reserving(cluster);
        List<String> nodes = reserving.nodesOf(reserving.confirmed("start=600 duration=7200 select=2:ncpus=3"));
        pass(10 * MINUTE);
        nodes.forEach(node -> kept.add(new Kept("reserved users", 3, new Interval(node, now(), now() + 2 * HOUR))));
        pass(2 * HOUR);
    }

    private void sleep() {
        cluster.qmgr(
                "set node a1 poweroff_eligible=true",
                "set server default power_sleep_command=/sleep power_wake_command=/wake power_idle_time=600");
        pass(MINUTE);
        pass(10 * MINUTE);
        long since = now();
        someHours();
        cluster.qmgr("unset server default power_idle_time");
        pass(MINUTE);
        pass(MINUTE);
        asleep.add(new Interval("a1", since, now()));
    }

    /** A job runs on while no server does. */
    private void outage() {
        Task task = began(submit("a", 1, 3));
        pass(HOUR);
        installed.forEach(each -> unserved.add(new Interval(each.node(), now(), now() + 2 * HOUR)));
        cluster.server.advance(2 * HOUR);
        cluster.restart();
        pass(HOUR);
        end(task);
    }

    private void grow() {
        cluster.startMom("a3");
        cluster.settle();
        cluster.qmgr("set node a3 partition=a");
        installed.add(new Interval("a3", now(), OPEN));
    }

    private int nodesOfA() {
        return (int)
                installed.stream().filter(each -> each.node().startsWith("a")).count();
    }

    private Task submit(String partition, int chunks, int cpus) {
        return submit(partition, chunks, cpus, "");
    }

    private Task submit(String partition, int chunks, int cpus, String more) {
        Caller owner = USERS.get(random.nextInt(USERS.size()));
        String project = random.nextBoolean() ? "climate" : "fusion";
        long id = cluster.post(
                owner,
                Integer.MAX_VALUE,
                "select=%d:ncpus=%d:mem=%dgb,place=scatter,walltime=48:00:00".formatted(chunks, cpus, cpus),
                "queue=q" + partition + ",project=" + project + more);
        cluster.settle();
        return new Task(id, owner, project, partition, cpus, now());
    }

    private Task began(Task task) {
        waited.merge(task, now() - waitingSince.getOrDefault(task, task.submitted()), Long::sum);
        ran.put(task, 0L);
        onNodes(task);
        return task;
    }

    private void onNodes(Task task) {
        assertThat(cluster.server.state(task.id()))
                .as("%s at %s", task, Instant.ofEpochSecond(now()))
                .isEqualTo('R');
        cluster.nodesOf(task.id()).forEach(node -> held.add(new Held(task, new Interval(node, now(), OPEN))));
    }

    /** Gives the CPUs that it had. */
    private int left(Task task) {
        List<Held> open = held.stream()
                .filter(each -> each.task().equals(task) && each.on().to() == OPEN)
                .toList();
        held.removeAll(open);
        open.forEach(each ->
                held.add(new Held(task, new Interval(each.on().node(), each.on().from(), now()))));
        ran.merge(task, now() - open.get(0).on().from(), Long::sum);
        return open.size() * task.cpusAChunk();
    }

    private void requeued(Task task) {
        left(task);
        waitingSince.put(task, now());
        requeues++;
    }

    private void end(Task task) {
        assertThat(cluster.server.end(task.id(), FromMom.Cause.EXITED, 0)).isTrue();
        cluster.settle();
        int cpus = left(task);
        finished.add(new Finish(task, now(), waited.get(task), ran.get(task), cpus));
    }

    private void order(JobControl.Operation operation, Task task) {
        assertThat(cluster.server.control(TestServer.ROOT, operation, task.id()))
                .isEmpty();
        cluster.settle();
    }

    private void someHours() {
        pass(MINUTE * (60 + random.nextInt(240)));
    }

    private void until(long time) {
        pass(time - now());
    }

    private void pass(long seconds) {
        assertThat(seconds).isPositive();
        cluster.server.advance(seconds - 1);
        cluster.pass(1);
    }
}
