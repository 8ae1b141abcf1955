package org.partita.tests.chaos;

import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.tests.fixture.RealCluster;

/**
 * Kills and freezes daemons in rounds. Faults are drawn from a shuffled list of all combinations, so each role is
 * killed and frozen equally often.
 */
final class FaultInjector {
    record Fault(ChaosCluster.Role role, String signal) {
        @Override
        public String toString() {
            return signal + " " + role;
        }
    }

    final List<Fault> injected = new ArrayList<>();

    private final RealCluster cluster;
    private final ChaosCluster site;
    private final Random random;
    private final List<Fault> pendingFaults = new ArrayList<>();
    private final List<ProcessHandle> frozen = new ArrayList<>();

    FaultInjector(RealCluster cluster, ChaosCluster site, Random random) {
        this.cluster = cluster;
        this.site = site;
        this.random = random;
    }

    /**
     * Kills or freezes a few daemons, leaves them so for a while, and then resumes and restarts them as an admin would.
     */
    void runRound(int faults) throws InterruptedException {
        try {
            for (int i = 0; i < faults; i++) {
                Thread.sleep(random.nextInt(1_000));
                inject(nextFault(), random.nextInt(Integer.MAX_VALUE));
            }
            // The long pauses exceed the lease, the links' timeouts and node_fail_requeue.
            Thread.sleep(random.nextInt(6) == 0 ? random.nextInt(7_000, 25_000) : random.nextInt(3_000));
        } finally {
            signal("CONT", frozen);
            frozen.clear();
        }
        cluster.sh("partita up");
    }

    private Fault nextFault() {
        if (pendingFaults.isEmpty()) {
            for (ChaosCluster.Role role : ChaosCluster.Role.values()) {
                pendingFaults.addAll(List.of(new Fault(role, "KILL"), new Fault(role, "STOP")));
            }
            Collections.shuffle(pendingFaults, random);
        }
        return pendingFaults.remove(0);
    }

    /** If no daemon of the role is alive, the fault does not count and goes to the end of the list. */
    private void inject(Fault fault, int choice) {
        List<ProcessHandle> candidates = site.daemons(fault.role());
        if (candidates.isEmpty()) {
            pendingFaults.add(fault);
            return;
        }
        ProcessHandle victim = candidates.get(choice % candidates.size());
        boolean freezes = fault.signal().equals("STOP");
        // Freezing the postmaster has no effect unless its children are frozen too. A kill is tried both with and
        // without the children.
        List<ProcessHandle> victims = fault.role() == ChaosCluster.Role.POSTGRES && (freezes || choice % 2 == 0)
                ? Stream.concat(Stream.of(victim), victim.children()).toList()
                : List.of(victim);
        if (freezes) {
            frozen.addAll(victims);
        }
        signal(fault.signal(), victims);
        injected.add(fault);
        System.out.println(LocalTime.now(ZoneId.systemDefault()) + " fault " + injected.size() + ": " + fault + " "
                + victim.pid());
    }

    private void signal(String name, List<ProcessHandle> processes) {
        cluster.attempt("kill -s " + name
                + processes.stream()
                        .filter(ProcessHandle::isAlive)
                        .map(process -> " " + process.pid())
                        .collect(Collectors.joining()));
    }
}
