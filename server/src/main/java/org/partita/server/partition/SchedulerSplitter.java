package org.partita.server.partition;

import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.SchedulerRole;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.partition.command.AutoSchedulerLifecycle;
import org.partita.server.partition.command.QueueOverlap;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While the default scheduler is slow, hands groups of queues that never compete for hosts to automatic schedulers.
 * Only waiting jobs are divided: each scheduler still sees every node and every run, and no queue, node or reservation
 * changes.
 */
final class SchedulerSplitter {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerSplitter.class);
    private static final int MAX_SPLIT_SCHEDULERS = 7;

    /**
     * The minimum time between attempts to split, and how long a split scheduler may be absent. Finding the groups
     * reads every job, and a scheduler needs time to start.
     */
    private static final long COOLDOWN_SECONDS = 60;

    private final Writer writer;
    private final SchedLinks links;
    private final IdleTimers idleTimers = new IdleTimers();

    /** The queues that are being handed back to the default scheduler. */
    private final Set<String> returningQueues = new HashSet<>();

    private @Nullable QueueOverlap queueOverlap;
    private boolean reconfigured;
    private long nextTry;
    private Future<?> splitting = Future.succeededFuture();

    SchedulerSplitter(Writer writer, SchedLinks links) {
        this.writer = writer;
        this.links = links;
    }

    void tick() {
        if (!splitting.isComplete()) {
            return;
        }
        List<String> schedulers = splitSchedulers();
        if (schedulers.isEmpty()) {
            queueOverlap = null;
            idleTimers.retainOnly(List.of());
        } else {
            reviewSplit(schedulers);
        }
        if (writer.now() >= nextTry
                && schedulers.size() < MAX_SPLIT_SCHEDULERS
                && isDefaultSchedulerSlow()
                && AutoSchedulerLifecycle.canSplit(writer.view())) {
            nextTry = writer.now() + COOLDOWN_SECONDS;
            split(MAX_SPLIT_SCHEDULERS - schedulers.size());
        }
    }

    /**
     * Withholds a job that spans several groups until one scheduler serves them all, so that it overtakes no other job.
     */
    List<CommittedChange> filterChanges(List<CommittedChange> changes) {
        QueueOverlap known = queueOverlap;
        if (known == null) {
            return changes;
        }
        boolean regrouped = false;
        for (CommittedChange change : changes) {
            regrouped |=
                    change.jobAfter().filter(Job::isPending).map(known::add).orElse(false)
                            || (change.change() instanceof Change.PutObject putObject
                                    && putObject.object() instanceof Sched);
            reconfigured |= changesConfiguration(change);
        }
        if (regrouped) {
            mergeCompetingGroups(known);
        }
        return changes.stream()
                .filter(change -> change.jobAfter()
                        .filter(job -> job.isPending() && returningQueues.contains(job.queue()))
                        .isEmpty())
                .toList();
    }

    void reloaded() {
        queueOverlap = null;
    }

    private void reviewSplit(List<String> schedulers) {
        if (queueOverlap == null || reconfigured || !returningQueues.isEmpty()) {
            mergeCompetingGroups(recomputeGroups());
        }
        long now = writer.now();
        if (isSplitNeeded(schedulers)) {
            idleTimers.reset(Sched.DEFAULT);
        } else if (idleTimers.idleSeconds(Sched.DEFAULT, now)
                >= writer.view().server().automationSettings().idleTimeoutSeconds()) {
            removeSchedulers(schedulers, "passes are short again");
        }
        for (String scheduler : schedulers) {
            if (links.isServing(scheduler)) {
                idleTimers.reset(scheduler);
            } else if (idleTimers.idleSeconds(scheduler, now) >= COOLDOWN_SECONDS) {
                idleTimers.reset(scheduler);
                removeSchedulers(List.of(scheduler), "it is not running");
            }
        }
    }

    private boolean isDefaultSchedulerSlow() {
        List<Long> passes = links.lastPassMicros(Sched.DEFAULT);
        long limit = writer.view().server().automationSettings().splitThresholdMicros();
        return passes.size() == SchedLinks.PASSES_KEPT && passes.stream().allMatch(micros -> micros > limit);
    }

    /**
     * The split is kept down to half the threshold. This hysteresis stops a load near the threshold from splitting and
     * merging repeatedly.
     */
    private boolean isSplitNeeded(List<String> schedulers) {
        ClusterState view = writer.view();
        long together = Stream.concat(Stream.of(Sched.DEFAULT), schedulers.stream())
                .flatMap(sched -> links.lastPassMicros(sched).stream().limit(1))
                .mapToLong(Long::longValue)
                .sum();
        return 2 * together >= view.server().automationSettings().splitThresholdMicros()
                && view.queues()
                        .anyMatch(queue ->
                                queue.runsIn(List.of(Partition.DEFAULT)) && queuedJobCount(List.of(queue.name())) > 0);
    }

    /** The default scheduler keeps the group with the most waiting jobs. */
    private void split(int limit) {
        List<List<String>> splitOff = recomputeGroups().groups().stream()
                .map(QueueOverlap.Group::queues)
                .filter(queues ->
                        queuedJobCount(queues) > 0 && schedulersOf(queues).equals(Set.of(Sched.DEFAULT)))
                .sorted(Comparator.comparingInt(this::queuedJobCount).reversed())
                .skip(1)
                .limit(limit)
                .toList();
        if (!splitOff.isEmpty()) {
            LOG.info("The default scheduler's passes are slow; splitting off the queues {}", splitOff);
            splitting = writer.execute(transaction -> {
                splitOff.forEach(queues -> AutoSchedulerLifecycle.createForQueues(transaction, queues));
                return true;
            });
        }
    }

    private QueueOverlap recomputeGroups() {
        reconfigured = false;
        returningQueues.clear();
        queueOverlap = new QueueOverlap(writer.view());
        return queueOverlap;
    }

    private void mergeCompetingGroups(QueueOverlap known) {
        returningQueues.clear();
        for (QueueOverlap.Group group : known.groups()) {
            Set<String> scheds = schedulersOf(group.queues());
            if (scheds.size() > 1) {
                returningQueues.addAll(group.queues());
                removeSchedulers(
                        splitSchedulers().stream().filter(scheds::contains).toList(),
                        "the queues " + group.queues() + " compete");
            }
        }
    }

    private void removeSchedulers(List<String> schedulers, String why) {
        LOG.info("The default scheduler takes over from {}, since {}", schedulers, why);
        nextTry = writer.now() + COOLDOWN_SECONDS;
        writer.execute(transaction -> {
            AutoSchedulerLifecycle.removeAll(transaction, schedulers);
            return true;
        });
    }

    private List<String> splitSchedulers() {
        return writer.view()
                .scheds()
                .filter(sched -> sched.duty() instanceof SchedulerRole.AutoForQueues)
                .map(Sched::name)
                .toList();
    }

    private Set<String> schedulersOf(List<String> queues) {
        ClusterState view = writer.view();
        return queues.stream()
                .flatMap(name -> view.queue(name).flatMap(view::schedOf).stream())
                .map(Sched::name)
                .collect(Collectors.toSet());
    }

    private int queuedJobCount(List<String> queues) {
        return queues.stream()
                .mapToInt(queue -> writer.view().queueTotals(queue).queued())
                .sum();
    }

    /** A node that goes down or comes up stays in its group. */
    private static boolean changesConfiguration(CommittedChange change) {
        if (change.change() instanceof Change.PutObject putObject) {
            return !(putObject.object() instanceof Node after
                    && change.objectBefore() instanceof Node before
                    && after.settings().equals(before.settings())
                    && Objects.equals(after.hardware(), before.hardware()));
        }
        return change.change() instanceof Change.RemoveObject;
    }
}
