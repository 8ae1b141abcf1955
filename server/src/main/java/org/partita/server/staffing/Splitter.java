package org.partita.server.staffing;

import io.vertx.core.Future;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Duty;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.machine.auto.Deputies;
import org.partita.server.machine.auto.Rivalry;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hands groups of queues that never compete to deputies while the default scheduler is slow. Only waiting jobs are
 * divided: each scheduler still sees every node and every run, and no queue, node or reservation changes.
 */
final class Splitter {
    private static final Logger LOG = LoggerFactory.getLogger(Splitter.class);
    private static final int MOST_DEPUTIES = 7;

    /** Finding the groups reads every job, and a deputy needs a moment to start. */
    private static final long PAUSE_SECONDS = 60;

    private final Writer writer;
    private final SchedLinks links;
    private final Lulls lulls = new Lulls();

    /** The queues that are on their way back to the default scheduler. */
    private final Set<String> returning = new HashSet<>();

    private @Nullable Rivalry rivalry;
    private boolean reconfigured;
    private long nextTry;
    private Future<?> splitting = Future.succeededFuture();

    Splitter(Writer writer, SchedLinks links) {
        this.writer = writer;
        this.links = links;
    }

    void tick() {
        if (!splitting.isComplete()) {
            return;
        }
        List<String> deputies = deputies();
        if (deputies.isEmpty()) {
            rivalry = null;
            lulls.keepOnly(List.of());
        } else {
            watch(deputies);
        }
        if (writer.now() >= nextTry
                && deputies.size() < MOST_DEPUTIES
                && isSlow()
                && Deputies.maySplit(writer.view())) {
            nextTry = writer.now() + PAUSE_SECONDS;
            split(MOST_DEPUTIES - deputies.size());
        }
    }

    /** Holds back a job that spans groups until one scheduler has them all, so that it overtakes nobody. */
    List<Committed> screen(List<Committed> changes) {
        Rivalry known = rivalry;
        if (known == null) {
            return changes;
        }
        boolean regrouped = false;
        for (Committed change : changes) {
            regrouped |=
                    change.jobAfter().filter(Job::isPending).map(known::add).orElse(false)
                            || (change.change() instanceof Change.Put put && put.object() instanceof Sched);
            reconfigured |= reconfigures(change);
        }
        if (regrouped) {
            reunite(known);
        }
        return changes.stream()
                .filter(change -> change.jobAfter()
                        .filter(job -> job.isPending() && returning.contains(job.queue()))
                        .isEmpty())
                .toList();
    }

    void reloaded() {
        rivalry = null;
    }

    private void watch(List<String> deputies) {
        if (rivalry == null || reconfigured || !returning.isEmpty()) {
            reunite(survey());
        }
        long now = writer.now();
        if (isNeeded(deputies)) {
            lulls.end(Sched.DEFAULT);
        } else if (lulls.secondsOf(Sched.DEFAULT, now)
                >= writer.view().server().automation().quietSeconds()) {
            dismiss(deputies, "passes are short again");
        }
        for (String deputy : deputies) {
            if (links.isServing(deputy)) {
                lulls.end(deputy);
            } else if (lulls.secondsOf(deputy, now) >= PAUSE_SECONDS) {
                lulls.end(deputy);
                dismiss(List.of(deputy), "it is not running");
            }
        }
    }

    private boolean isSlow() {
        List<Long> passes = links.lastPassMicros(Sched.DEFAULT);
        long most = writer.view().server().automation().passMicros();
        return passes.size() == SchedLinks.PASSES_KEPT && passes.stream().allMatch(micros -> micros > most);
    }

    /** Half of the limit, so that a load close to it does not split and join by turns. */
    private boolean isNeeded(List<String> deputies) {
        ClusterState view = writer.view();
        long together = Stream.concat(Stream.of(Sched.DEFAULT), deputies.stream())
                .flatMap(sched -> links.lastPassMicros(sched).stream().limit(1))
                .mapToLong(Long::longValue)
                .sum();
        return 2 * together >= view.server().automation().passMicros()
                && view.queues()
                        .anyMatch(queue ->
                                queue.runsIn(List.of(Partition.DEFAULT)) && waitingIn(List.of(queue.name())) > 0);
    }

    /** The default scheduler keeps the group with the most waiting jobs. */
    private void split(int most) {
        List<List<String>> ceded = survey().groups().stream()
                .map(Rivalry.Group::queues)
                .filter(queues -> waitingIn(queues) > 0 && schedulersOf(queues).equals(Set.of(Sched.DEFAULT)))
                .sorted(Comparator.comparingInt(this::waitingIn).reversed())
                .skip(1)
                .limit(most)
                .toList();
        if (!ceded.isEmpty()) {
            LOG.info("The default scheduler's passes are slow; splitting off the queues {}", ceded);
            splitting = writer.execute(step -> {
                ceded.forEach(queues -> Deputies.split(step, queues));
                return true;
            });
        }
    }

    private Rivalry survey() {
        reconfigured = false;
        returning.clear();
        rivalry = new Rivalry(writer.view());
        return rivalry;
    }

    private void reunite(Rivalry known) {
        returning.clear();
        for (Rivalry.Group group : known.groups()) {
            Set<String> scheds = schedulersOf(group.queues());
            if (scheds.size() > 1) {
                returning.addAll(group.queues());
                dismiss(
                        deputies().stream().filter(scheds::contains).toList(),
                        "the queues " + group.queues() + " compete");
            }
        }
    }

    private void dismiss(List<String> deputies, String why) {
        LOG.info("The default scheduler takes over from {}, since {}", deputies, why);
        nextTry = writer.now() + PAUSE_SECONDS;
        writer.execute(step -> {
            Deputies.dismiss(step, deputies);
            return true;
        });
    }

    private List<String> deputies() {
        return writer.view()
                .scheds()
                .filter(sched -> sched.duty() instanceof Duty.Split)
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

    private int waitingIn(List<String> queues) {
        return queues.stream()
                .mapToInt(queue -> writer.view().queueTally(queue).queued())
                .sum();
    }

    /** A node that goes down or comes up stays in its group. */
    private static boolean reconfigures(Committed change) {
        if (change.change() instanceof Change.Put put) {
            return !(put.object() instanceof Node after
                    && change.objectBefore() instanceof Node before
                    && after.settings().equals(before.settings())
                    && Objects.equals(after.hardware(), before.hardware()));
        }
        return change.change() instanceof Change.Remove;
    }
}
