package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.wire.FromMom.Cause;
import org.partita.server.machine.Entry;

/** A cluster with two servers whose every move is drawn from one seed: first under faults, and then healed. */
final class FaultSimulation {
    private static final int STEPS = 1500;
    private static final int SECONDS_UNDISTURBED = 20;
    private static final int MOST_SECONDS_TO_FINISH = 1500;

    private final Random random;
    private final Ensemble cluster = new Ensemble();
    private final Scripts scripts = new Scripts(cluster);
    private final Referee referee = new Referee(cluster.server.store, scripts);
    private final Users users;
    private final SiteWorkload site;
    private final List<Runnable> moves = new ArrayList<>();
    private final List<Runnable> reads = new ArrayList<>();
    private final List<Head> heads = new ArrayList<>();
    private final Set<Head> frozen = new HashSet<>();

    /** The servers that have no reason to have dropped their state. */
    private final Set<Head> untroubled = new HashSet<>();

    FaultSimulation(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        users = new Users(cluster, scripts, referee, random);
        site = new SiteWorkload(cluster, random);
        setUp();
        allow(300, this::talk);
        allow(200, this::useDatabase);
        allow(40, this::tick);
        allow(80, this::dial);
        allow(12, this::reopen);
        allow(7, users::submit);
        allow(random.nextInt(5), users::interfere);
        allow(random.nextInt(8), users::change);
        allow(random.nextInt(5), site::reserve);
        allow(random.nextInt(3), site::changeReservation);
        allow(random.nextInt(3), site::reconfigure);
        // Each seed has a mix of its own, in which some faults are frequent and others absent.
        Stream.<Runnable>of(
                        this::cut,
                        this::hangUp,
                        this::stall,
                        this::loseMessage,
                        this::repeatMessage,
                        this::crashDaemon,
                        this::crashServer,
                        this::failCommit,
                        this::freezeServer,
                        this::takeOver,
                        this::reboot,
                        this::stepClock,
                        this::fillDisk)
                .forEach(fault -> allow(pick(List.of(0, 1, 1, 3)), fault));
    }

    /** Gives what the database has recorded. */
    List<Entry> run() {
        for (int step = 0; step < STEPS; step++) {
            pick(moves).run();
            check();
        }
        heal();
        // A broken node, the reservations and the holds stay for a while, and no job that has started may be stranded
        // by them.
        for (int second = 0; second < SECONDS_UNDISTURBED || referee.rules.isWatching(); second++) {
            passWithoutFaults();
            referee.rules.checkProgress();
        }
        cluster.hosts().forEach(host -> host.shepherds.isFull = false);
        // A clock that was set back would keep a job that backs off from a node waiting for hours.
        long latest =
                cluster.server.store.log().stream().mapToLong(Entry::at).max().orElseThrow();
        cluster.head().stepClock(Math.max(0, latest - cluster.server.now()));
        for (int second = 0; second < MOST_SECONDS_TO_FINISH && !isIdle(); second++) {
            site.clearTheWay();
            users.letEverythingRun();
            passWithoutFaults();
        }
        assertThat(List.copyOf(cluster.server.view().jobs()).stream()
                        .map(job -> JobIds.brief(job.id()) + " " + job.letter() + ": " + cluster.comment(job.id())))
                .as("unfinished jobs")
                .isEmpty();
        assertThat(cluster.hosts())
                .allSatisfy(host -> assertThat(host.shepherds.recorded())
                        .as("runs left on a node")
                        .isEmpty());
        referee.checkTheEnd();
        return cluster.server.store.log();
    }

    private void setUp() {
        Stream.of("n1", "n2", "n3").limit(2 + random.nextInt(2)).forEach(cluster::startMom);
        cluster.partition("p", 2);
        cluster.server.queue("express", "Priority=150");
        cluster.qmgr(
                "create queue gate queue_type=route route_destinations=qp enabled=true started=true",
                "set server default node_fail_requeue=" + pick(List.of(-1, 3, 10, 310)),
                "set queue workq resv_enable=true kill_delay=" + random.nextInt(4),
                "set queue qp max_run=[u:PBS_GENERIC=3]",
                "set sched default preempt_order=" + pick(List.of("S", "R", "SCR")) + " fair_share="
                        + random.nextBoolean());
        site.setUp();
        cluster.hosts().forEach(host -> host.shepherds.witness = referee);
        cluster.hosts()
                .forEach(host -> host.shepherds.causeWhenFull = pick(List.of(Cause.NODE_FAULT, Cause.NOT_STARTED)));
        cluster.server.store.beSlow();
        untroubled.add(cluster.head());
        add(cluster.head());
        add(cluster.head().another());
    }

    private void passWithoutFaults() {
        tick();
        daemons().stream()
                .filter(daemon -> !daemon.wire().isOpen() && isOn(daemon))
                .forEach(daemon -> daemon.dial(cluster.head()));
        cluster.settle();
        check();
    }

    private boolean isOn(Daemon daemon) {
        return !(daemon instanceof FakeHost host) || cluster.switches.boots(host.node);
    }

    private void add(Head head) {
        head.reader = reads::add;
        heads.add(head);
    }

    private void allow(int weight, Runnable move) {
        moves.addAll(Collections.nCopies(weight, move));
    }

    private void check() {
        referee.check();
        untroubled.forEach(head -> assertThat(head.server.writer.isWritable())
                .as("every command kept its contract")
                .isTrue());
    }

    /** Some messages of one connection arrive, and its scheduler may plan. */
    private void talk() {
        Head head = pick(heads);
        head.wires.removeIf(wire -> !wire.isOpenAtTheServer());
        for (Wire<?, ?> wire : List.copyOf(head.wires)) {
            if (random.nextBoolean()) {
                wire.deliverDown();
            } else if (!frozen.contains(head)) {
                wire.deliverUp();
            }
        }
        pick(List.copyOf(cluster.seats())).act();
    }

    private void useDatabase() {
        Head head = pick(heads);
        if (!reads.isEmpty() && frozen.isEmpty() && random.nextBoolean()) {
            reads.remove(random.nextInt(reads.size())).run();
        }
        if (head.server.store.isCommitting() && (random.nextInt(4) > 0 || !frozen.contains(head))) {
            if (!head.server.store.land()) {
                untroubled.remove(head);
            }
            if (!frozen.contains(head)) {
                head.server.store.finishCommit();
            }
        }
    }

    private void tick() {
        for (Head head : heads) {
            head.advance();
            if (!frozen.contains(head) && head.server.writer.isWritable()) {
                head.server.writer.tick();
                head.rounds.make();
                if (head.elapsed() % 2 == 0) {
                    head.server.writer.renewLease();
                }
            } else if (!frozen.contains(head)) {
                head.server.writer.retire();
            }
        }
        cluster.hosts().forEach(FakeHost::work);
        if (!frozen.contains(cluster.head())) {
            scripts.act();
            users.poll();
        }
    }

    /** A daemon may well reach a server that has yet to find out that it was replaced. */
    private void dial() {
        Daemon daemon = pick(daemons());
        Head head = pick(heads);
        if (!daemon.wire().isOpen() && !frozen.contains(head) && head.server.writer.isWritable() && isOn(daemon)) {
            daemon.dial(head);
        }
    }

    /** Something that was broken gets better by itself. */
    private void reopen() {
        thaw(pick(heads));
        if (!cluster.server.writer.isWritable()) {
            handTo(pick(heads));
        }
        Head head = pick(heads);
        if (!head.wires.isEmpty() && !frozen.contains(head)) {
            Wire<?, ?> wire = pick(head.wires);
            wire.freeze(false);
            if (!wire.isOpen()) {
                wire.cut();
            }
        }
    }

    /** What has dialled meanwhile is heard before any timer runs. A daemon that has just started knows no epoch. */
    private void thaw(Head head) {
        if (frozen.remove(head) && head.server.writer.isWritable() && random.nextBoolean()) {
            Daemon daemon = pick(daemons().stream().filter(this::isOn).toList());
            daemon.crash();
            daemon.dial(head);
            daemon.wire().deliverUp();
        }
    }

    private void handTo(Head head) {
        if (!head.server.writer.isWritable() && !frozen.contains(head) && !head.server.store.isCommitting()) {
            cluster.handTo(head);
            untroubled.add(head);
        }
    }

    private void cut() {
        pick(daemons()).wire().cut();
    }

    private void hangUp() {
        pick(daemons()).wire().hangUp();
    }

    private void stall() {
        pick(daemons()).wire().freeze(true);
    }

    /** TCP loses none, and only moms have a roll call that makes up for it. */
    private void loseMessage() {
        boolean upwards = random.nextBoolean();
        cluster.hosts().forEach(host -> host.wire().loseNext(upwards));
    }

    private void repeatMessage() {
        boolean upwards = random.nextBoolean();
        daemons().forEach(daemon -> daemon.wire().repeatNext(upwards));
    }

    private void crashDaemon() {
        pick(daemons()).crash();
    }

    private void crashServer() {
        crash(pick(heads));
    }

    private void crash(Head head) {
        if (head.server.store.isCommitting() && random.nextBoolean()) {
            head.server.store.land();
        }
        head.wires.forEach(Wire::sever);
        heads.remove(head);
        frozen.remove(head);
        untroubled.remove(head);
        Head next = head.another();
        add(next);
        if (head == cluster.head()) {
            handTo(next);
        }
    }

    private void failCommit() {
        Head head = pick(heads);
        head.server.writer.renewLease();
        if (head.server.store.isCommitting() && !frozen.contains(head)) {
            untroubled.remove(head);
            head.server.store.failCommit(random.nextBoolean());
        }
    }

    private void freezeServer() {
        frozen.add(cluster.head());
        if (random.nextBoolean()) {
            takeOver();
            daemons().forEach(daemon -> daemon.wire().hangUp());
        }
    }

    /** No lease is waited for, since nothing may depend on its timing. */
    private void takeOver() {
        heads.stream().filter(head -> head != cluster.head()).findFirst().ifPresent(this::handTo);
        daemons().stream()
                .filter(daemon -> random.nextBoolean())
                .forEach(daemon -> daemon.wire().hangUp());
    }

    private void reboot() {
        pick(List.copyOf(cluster.hosts())).reboot(run -> random.nextBoolean());
    }

    private void stepClock() {
        long seconds = pick(List.of(-3600, -40, -2, 2, 40, 3600));
        if (random.nextBoolean()) {
            pick(heads).stepClock(seconds);
        } else {
            pick(List.copyOf(cluster.hosts())).stepClock(seconds);
        }
    }

    private void fillDisk() {
        pick(List.copyOf(cluster.hosts())).shepherds.isFull = random.nextBoolean();
    }

    private void heal() {
        frozen.clear();
        for (Head head : heads) {
            head.reader = Runnable::run;
            untroubled.remove(head);
            head.server.store.beQuick();
            head.server.writer.renewLease();
        }
        List.copyOf(reads).forEach(Runnable::run);
        handTo(cluster.head());
        untroubled.add(cluster.head());
        for (Head head : heads) {
            for (Wire<?, ?> wire : List.copyOf(head.wires)) {
                wire.freeze(false);
                if (!wire.isOpen()) {
                    wire.cut();
                }
            }
        }
    }

    private boolean isIdle() {
        return users.areAnswered()
                && cluster.server.view().jobs().isEmpty()
                && cluster.hosts().stream()
                        .allMatch(host -> host.shepherds.recorded().isEmpty());
    }

    private List<Daemon> daemons() {
        return Stream.<Daemon>concat(cluster.seats().stream(), cluster.hosts().stream())
                .toList();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
