package org.partita.server.alert;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.partita.core.api.Alert;
import org.partita.core.api.AlertKind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.cluster.Sched;
import org.partita.core.value.IntegerValue;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.job.status.JobComments;
import org.partita.server.link.SchedLinks;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.state.writer.Writer;
import org.partita.server.tree.wait.DeadlockDetector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a check for each kind of alert every few seconds, and keeps the active alerts. They are derived from the current
 * state and are not stored.
 */
public final class AlertMonitor {
    static final int CHECK_INTERVAL_SECONDS = 5;

    private static final Logger LOG = LoggerFactory.getLogger(AlertMonitor.class);
    private static final long CLEAR_DELAY_SECONDS = 30;

    /** A repair is over at once, so its alert stays active long enough for someone to see it. */
    private static final long REPAIR_CLEAR_DELAY_SECONDS = 600;

    /** The check for one kind of alert. The supplier describes the current problems, keyed by subject. */
    private record AlertCheck(AlertDebouncer debouncer, Supplier<Map<String, String>> problems) {}

    private final Writer writer;
    private final Consumer<AlertMessage> sender;
    private final Map<AlertKind, AlertCheck> checks = new EnumMap<>(AlertKind.class);
    private long ticks;

    AlertMonitor(
            Writer writer,
            RunDispatcher runs,
            StartFailureTracker startFailures,
            MomHookFailureTracker hookFailures,
            SchedLinks scheds,
            DownNodeTracker down,
            DeadlockDetector deadlocks,
            JobComments comments,
            Supplier<Map<String, String>> lostMail,
            Consumer<AlertMessage> sender) {
        this.writer = writer;
        this.sender = sender;
        addCheck(AlertKind.DATABASE_AWAY, 10, CLEAR_DELAY_SECONDS, this::databaseUnavailable);
        addCheck(AlertKind.SCHEDULER_DOWN, 30, CLEAR_DELAY_SECONDS, () -> schedulersDown(scheds));
        addCheck(
                AlertKind.IDLE_WHILE_JOBS_WAIT,
                0,
                CLEAR_DELAY_SECONDS,
                new MissedStartDetector(writer, scheds, comments)::check);
        addCheck(AlertKind.SET_ASIDE, 0, CLEAR_DELAY_SECONDS, writer.faults()::setAside);
        addCheck(AlertKind.TREES_JAMMED, 30, CLEAR_DELAY_SECONDS, deadlocks::unresolvable);
        addCheck(AlertKind.NODE_DOWN, 60, CLEAR_DELAY_SECONDS, down::unexpectedlyDown);
        addCheck(AlertKind.NODE_OFFLINED, 0, CLEAR_DELAY_SECONDS, this::automaticallyOfflinedNodes);
        addCheck(AlertKind.GPUS_MISSING, 0, CLEAR_DELAY_SECONDS, this::missingGpus);
        addCheck(AlertKind.STARTS_FAIL, 0, CLEAR_DELAY_SECONDS, startFailures::repeatedFailures);
        addCheck(AlertKind.HOOKS_FAIL, 0, CLEAR_DELAY_SECONDS, hookFailures::failingHooks);
        addCheck(AlertKind.NOT_STORED, 0, REPAIR_CLEAR_DELAY_SECONDS, writer.faults()::takeLosses);
        addCheck(AlertKind.RUNS_DIFFERED, 0, REPAIR_CLEAR_DELAY_SECONDS, runs::drainRepairs);
        addCheck(AlertKind.MAIL_LOST, 0, REPAIR_CLEAR_DELAY_SECONDS, lostMail);
    }

    /** Returns the active alerts, most severe first. */
    public List<Alert> activeAlerts() {
        return checks.values().stream()
                .flatMap(check -> check.debouncer().alert().stream())
                .toList();
    }

    /** Call this once a second, even while the database is unavailable. */
    public void tick() {
        if (++ticks % CHECK_INTERVAL_SECONDS == 0) {
            checks.forEach((kind, check) -> {
                // Without the database no daemon can connect and no job can start, so the other alerts would only
                // repeat that outage.
                if (writer.isWritable() || kind == AlertKind.DATABASE_AWAY) {
                    evaluate(check);
                }
            });
        }
    }

    private void evaluate(AlertCheck check) {
        Optional<Alert> before = check.debouncer().alert();
        Optional<AlertMessage> message =
                check.debouncer().update(check.problems().get(), CHECK_INTERVAL_SECONDS, writer.now());
        Optional<Alert> after = check.debouncer().alert();
        if (after.isEmpty()) {
            before.ifPresent(alert -> LOG.info("Alert {} has ended", alert.kind()));
        } else if (before.isEmpty() || message.isPresent()) {
            after.ifPresent(alert -> LOG.warn("Alert {}: {}. {}", alert.kind(), alert.summary(), alert.remedy()));
        }
        message.ifPresent(sender);
    }

    private void addCheck(
            AlertKind kind, long raiseDelaySeconds, long clearDelaySeconds, Supplier<Map<String, String>> problems) {
        checks.put(kind, new AlertCheck(new AlertDebouncer(kind, raiseDelaySeconds, clearDelaySeconds), problems));
    }

    private Map<String, String> databaseUnavailable() {
        return writer.isWritable() ? Map.of() : Map.of(writer.view().server().name(), "every change is refused");
    }

    /** Leaves out a node that a person has also taken offline, because its absence is already known. */
    private Map<String, String> automaticallyOfflinedNodes() {
        return writer.view()
                .nodes()
                .filter(node -> node.settings().has(Node.OFFLINE_BY)
                        && !node.settings().get(Node.STATE).equals(Node.OFFLINE))
                .collect(Collectors.toMap(
                        Node::name, node -> OfflineReasons.on(node).text()));
    }

    /** A node should have the number of GPUs that an admin has set, or else the most that it has ever reported. */
    private Map<String, String> missingGpus() {
        Map<String, String> missing = new HashMap<>();
        writer.view().nodes().forEach(node -> {
            NodeHardware hardware = node.hardware();
            if (hardware != null && hardware.equipment().hasGpuDevices() && node.acceptsJobs()) {
                long expected =
                        node.settings().resources(Node.RESOURCES_AVAILABLE).get(NodeHardware.NGPUS)
                                        instanceof IntegerValue set
                                ? set.amount()
                                : hardware.equipment().maxGpus();
                if (expected > hardware.equipment().gpus()) {
                    missing.put(
                            node.name(), "its mom finds " + hardware.equipment().gpus() + " of " + expected);
                }
            }
        });
        return missing;
    }

    private Map<String, String> schedulersDown(SchedLinks scheds) {
        return writer.view()
                .scheds()
                .filter(sched -> sched.isScheduling() && !scheds.isServing(sched.name()))
                .collect(Collectors.toMap(
                        Sched::name,
                        sched -> "its log is in "
                                + sched.logDirectory(writer.serverIdentity().home()) + " on "
                                + sched.settings()
                                        .find(Sched.HOST)
                                        .orElse(writer.serverIdentity().host())));
    }
}
