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
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.cluster.Sched;
import org.partita.core.value.Count;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.status.JobComments;
import org.partita.server.tree.JamWatch;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The alerts in force. They follow from what is seen now, and are not stored. */
public final class Alerts {
    static final int SECONDS_A_LOOK = 5;

    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final long LINGER_SECONDS = 30;

    /** A repair is over at once, and someone should still get to see it. */
    private static final long REPAIR_LINGER_SECONDS = 600;

    /** The supplier says what is wrong now, by subject. */
    private record Watch(Siren siren, Supplier<Map<String, String>> troubles) {}

    private final Writer writer;
    private final Consumer<Bulletin> herald;
    private final Map<AlertKind, Watch> watches = new EnumMap<>(AlertKind.class);
    private long ticks;

    public Alerts(
            Writer writer,
            MomLinks moms,
            SchedLinks scheds,
            JamWatch jams,
            JobComments comments,
            Consumer<Bulletin> herald) {
        this.writer = writer;
        this.herald = herald;
        DownNodes down = new DownNodes(writer);
        writer.addObserver(down);
        watch(AlertKind.DATABASE_AWAY, 10, LINGER_SECONDS, this::databaseAway);
        watch(AlertKind.SCHEDULER_DOWN, 30, LINGER_SECONDS, () -> schedulersDown(scheds));
        watch(AlertKind.IDLE_WHILE_JOBS_WAIT, 0, LINGER_SECONDS, new IdleWatch(writer, scheds, comments)::look);
        watch(AlertKind.SET_ASIDE, 0, LINGER_SECONDS, writer.faults()::setAside);
        watch(AlertKind.TREES_JAMMED, 30, LINGER_SECONDS, jams::hopeless);
        watch(AlertKind.NODE_DOWN, 60, LINGER_SECONDS, down::unexpected);
        watch(AlertKind.NODE_OFFLINED, 0, LINGER_SECONDS, this::offlined);
        watch(AlertKind.GPUS_MISSING, 0, LINGER_SECONDS, this::missingGpus);
        watch(AlertKind.STARTS_FAIL, 0, LINGER_SECONDS, moms::stuckStarts);
        watch(AlertKind.HOOKS_FAIL, 0, LINGER_SECONDS, moms::failingHooks);
        watch(AlertKind.NOT_STORED, 0, REPAIR_LINGER_SECONDS, writer.faults()::takeLosses);
        watch(AlertKind.RUNS_DIFFERED, 0, REPAIR_LINGER_SECONDS, moms::takeRepairs);
    }

    /** The supplier says what mail was given up since it was last asked. */
    public void watchMail(Supplier<Map<String, String>> losses) {
        watch(AlertKind.MAIL_LOST, 0, REPAIR_LINGER_SECONDS, losses);
    }

    /** The gravest first. */
    public List<Alert> inForce() {
        return watches.values().stream()
                .flatMap(watch -> watch.siren().alert().stream())
                .toList();
    }

    /** Call it once a second, also while the database is away. */
    public void tick() {
        if (++ticks % SECONDS_A_LOOK == 0) {
            watches.forEach((kind, watch) -> {
                // Without the database no daemon can connect and no job can start, which is no news of its own.
                if (writer.isWritable() || kind == AlertKind.DATABASE_AWAY) {
                    look(watch);
                }
            });
        }
    }

    private void look(Watch watch) {
        Optional<Alert> before = watch.siren().alert();
        Optional<Bulletin> news = watch.siren().see(watch.troubles().get(), SECONDS_A_LOOK, writer.now());
        Optional<Alert> after = watch.siren().alert();
        if (after.isEmpty()) {
            before.ifPresent(alert -> LOG.info("Alert {} has ended", alert.kind()));
        } else if (before.isEmpty() || news.isPresent()) {
            after.ifPresent(alert -> LOG.warn("Alert {}: {}. {}", alert.kind(), alert.summary(), alert.remedy()));
        }
        news.ifPresent(herald);
    }

    private void watch(AlertKind kind, long patience, long linger, Supplier<Map<String, String>> troubles) {
        watches.put(kind, new Watch(new Siren(kind, patience, linger), troubles));
    }

    private Map<String, String> databaseAway() {
        return writer.isWritable() ? Map.of() : Map.of(writer.view().server().name(), "every change is refused");
    }

    /** One that a person has also taken offline is known to be away. */
    private Map<String, String> offlined() {
        return writer.view()
                .nodes()
                .filter(node -> node.settings().has(Node.OFFLINE_BY)
                        && !node.settings().get(Node.STATE).equals(Node.OFFLINE))
                .collect(Collectors.toMap(
                        Node::name, node -> OfflineMarks.on(node).text()));
    }

    /** A node should have as many as an admin has set, else as many as it has had. */
    private Map<String, String> missingGpus() {
        Map<String, String> missing = new HashMap<>();
        writer.view().nodes().forEach(node -> {
            Hardware hardware = node.hardware();
            if (hardware != null && hardware.equipment().countsGpus() && node.takesJobs()) {
                long expected =
                        node.settings().resources(Node.RESOURCES_AVAILABLE).get(Hardware.NGPUS) instanceof Count set
                                ? set.amount()
                                : hardware.equipment().mostGpus();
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
                                + sched.logDirectory(writer.site().home()) + " on "
                                + sched.settings()
                                        .find(Sched.HOST)
                                        .orElse(writer.site().host())));
    }
}
