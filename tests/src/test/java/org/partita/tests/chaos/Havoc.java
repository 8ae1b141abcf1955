package org.partita.tests.chaos;

import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.Cluster;

/** Kills and freezes daemons in rounds. Faults are dealt from a deck, so each role suffers both equally often. */
final class Havoc {
    record Fault(Site.Role role, String signal) {
        @Override
        public String toString() {
            return signal + " " + role;
        }
    }

    final List<Fault> struck = new ArrayList<>();

    private final Cluster cluster;
    private final Site site;
    private final Random random;
    private final List<Fault> deck = new ArrayList<>();
    private final List<ProcessHandle> frozen = new ArrayList<>();

    Havoc(Cluster cluster, Site site, Random random) {
        this.cluster = cluster;
        this.site = site;
        this.random = random;
    }

    /** Strikes a few daemons, leaves them so for a while, and then does what an admin would. */
    void round(int faults) throws InterruptedException {
        try {
            for (int i = 0; i < faults; i++) {
                Thread.sleep(random.nextInt(1_000));
                strike(deal(), random.nextInt(Integer.MAX_VALUE));
            }
            // The long ones outlast the lease, the links' timeouts and node_fail_requeue.
            Thread.sleep(random.nextInt(6) == 0 ? random.nextInt(7_000, 25_000) : random.nextInt(3_000));
        } finally {
            signal("CONT", frozen);
            frozen.clear();
        }
        cluster.sh("partita up");
    }

    private Fault deal() {
        if (deck.isEmpty()) {
            for (Site.Role role : Site.Role.values()) {
                deck.addAll(List.of(new Fault(role, "KILL"), new Fault(role, "STOP")));
            }
            Collections.shuffle(deck, random);
        }
        return deck.remove(0);
    }

    /** One that finds its victim dead does not count, and goes back under the deck. */
    private void strike(Fault fault, int choice) {
        List<ProcessHandle> candidates = site.daemons(fault.role());
        if (candidates.isEmpty()) {
            deck.add(fault);
            return;
        }
        ProcessHandle victim = candidates.get(choice % candidates.size());
        boolean freezes = fault.signal().equals("STOP");
        // Without its children a frozen postmaster stops nothing. A killed one is tried both ways.
        List<ProcessHandle> victims = fault.role() == Site.Role.POSTGRES && (freezes || choice % 2 == 0)
                ? Stream.concat(Stream.of(victim), victim.children()).toList()
                : List.of(victim);
        if (freezes) {
            frozen.addAll(victims);
        }
        signal(fault.signal(), victims);
        struck.add(fault);
        System.out.println(
                LocalTime.now(ZoneId.systemDefault()) + " fault " + struck.size() + ": " + fault + " " + victim.pid());
    }

    private void signal(String name, List<ProcessHandle> processes) {
        cluster.attempt("kill -s " + name
                + processes.stream()
                        .filter(ProcessHandle::isAlive)
                        .map(process -> " " + process.pid())
                        .collect(Collectors.joining()));
    }
}
