package org.partita.server.tree;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.core.fit.Obstacle;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.status.JobComments;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds jams, and requeues one job at a time until each is cleared. If it cannot be, the comments say so. */
public final class JamWatch {
    private static final Logger LOG = LoggerFactory.getLogger(JamWatch.class);

    /** A look reads every job that a waiting one needs, so the next is put off by a second for each so many. */
    private static final int JOBS_A_SECOND = 5000;

    private final Writer writer;
    private final Waits waits;
    private final JobComments comments;
    private final SchedLinks scheds;

    /** A plan is published a moment after its pass, so a jam has to be seen twice running. */
    private Set<String> suspected = Set.of();

    private final Map<String, String> hopeless = new HashMap<>();
    private long ticksToRest;

    public JamWatch(Writer writer, Waits waits, SchedLinks scheds, JobComments comments) {
        this.writer = writer;
        this.waits = waits;
        this.comments = comments;
        this.scheds = scheds;
    }

    /** The jams that cannot be cleared, by partition. */
    public Map<String, String> hopeless() {
        return Map.copyOf(hopeless);
    }

    /** Call it once a second. */
    public void tick() {
        if (ticksToRest > 0) {
            ticksToRest--;
            return;
        }
        ClusterState view = writer.view();
        Map<String, Jam> jams = !view.kin().yielding().isEmpty() && scheds.anyPlanHas(Obstacle.HELD_BY_WAITERS.reason())
                ? find(view)
                : Map.of();
        Set<String> seenBefore = suspected;
        suspected = new HashSet<>(jams.keySet());
        Map<RunId, String> stuck = new HashMap<>();
        hopeless.clear();
        jams.forEach((partition, jam) -> {
            if (seenBefore.contains(partition)) {
                jam.relief()
                        .ifPresentOrElse(
                                relief -> {
                                    suspected.remove(partition);
                                    LOG.warn(
                                            "Requeueing job {}, since waiting jobs hold the resources that job {} needs",
                                            view.idOf(relief.victim().id()),
                                            view.idOf(relief.needy().id()));
                                    writer.execute(new MakeWay(
                                            relief.victim().runId(),
                                            relief.needy().id()));
                                },
                                () -> {
                                    String needy =
                                            view.idOf(jam.starved().get(0).id());
                                    jam.holders().forEach(holder -> stuck.put(holder.runId(), needy));
                                    hopeless.put(
                                            partition,
                                            "job "
                                                    + view.idOf(
                                                            jam.holders().get(0).id())
                                                    + " is among those that hold the resources that job " + needy
                                                    + " needs");
                                });
            }
        });
        if (!stuck.isEmpty() || view.kin().yielding().stream().anyMatch(ReportJams::isReported)) {
            writer.execute(new ReportJams(stuck));
        }
    }

    private Map<String, Jam> find(ClusterState view) {
        Standstill standstill = new Standstill(new Needs(view, waits), job -> comments.reason(view, job));
        ticksToRest = standstill.needed().size() / JOBS_A_SECOND;
        Function<Job, String> partition = job -> view.queueOf(job).partition();
        Map<String, List<Job>> holders =
                view.kin().yielding().stream().filter(Job::holdsAnything).collect(Collectors.groupingBy(partition));
        Map<String, Jam> jams = new TreeMap<>();
        standstill.starved().stream().collect(Collectors.groupingBy(partition)).forEach((name, starved) -> {
            List<Job> here = holders.getOrDefault(name, List.of());
            Jam jam = new Jam(
                    view, standstill, here.stream().filter(standstill::isStuck).toList(), starved);
            if (!jam.holders().isEmpty() && (jam.holders().size() == here.size() || jam.outlastsTheRest())) {
                jams.put(name, jam);
            }
        });
        return jams;
    }
}
