package org.partita.server.machine.node;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Hardware;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Endings;

/** Takes the state that a backup brought back to a world that has moved on, so that no job runs twice unasked. */
public final class Restoration {

    /** In place of a mom's life, which then differs from any that a mom has. The backup's time follows. */
    private static final String LIFE = "backup of ";

    private Restoration() {}

    /** A mom that does not know one of these runs has had it, and must not be sent it again. */
    public static Command<Integer> doubtRuns(long takenAt) {
        return step -> {
            List<String> moms = step.state().activeJobs().stream()
                    .flatMap(job -> job.activeRun().orElseThrow().placement().moms().stream())
                    .distinct()
                    .toList();
            for (String mom : moms) {
                step.state()
                        .node(mom)
                        .ifPresent(node -> Optional.ofNullable(node.hardware())
                                .filter(hardware -> takenAt(hardware).isEmpty())
                                .ifPresent(hardware -> step.put(
                                        node.connected(hardware.inLife(LIFE + takenAt), step.now()),
                                        Action.CHANGED,
                                        Entry.SERVER)));
            }
            return new MomsLeft(moms).decide(step);
        };
    }

    /** Holds those of the jobs that wait. A running one that an operator has held gets the hold too, so that releasing all leaves the operator's. */
    public static Command<Integer> hold(List<Long> ids, long takenAt) {
        return step -> {
            List<Job> waiting = ids.stream()
                    .flatMap(id -> step.state().job(id).stream())
                    .filter(job -> (job.isPending() || job.holds().has(Holds.OPERATOR))
                            && !job.holds().has(Holds.RESTORE))
                    .toList();
            String comment = "held because it may have run since the backup of " + Instant.ofEpochSecond(takenAt);
            waiting.forEach(job -> step.put(
                    held(job, step).withComment(job.isPending() ? comment : job.comment()), Action.HELD, Entry.SERVER));
            return waiting.size();
        };
    }

    /** The time of the backup, if that is the last that was heard of a node. */
    static Optional<Long> takenAt(Hardware hardware) {
        return Optional.of(hardware.life())
                .filter(life -> life.startsWith(LIFE))
                .map(life -> Long.parseLong(life.substring(LIFE.length())));
    }

    /** Gives up a run that has ended nobody knows how. It is charged as far as it is known to have gone. */
    static void lose(Step step, Job job, long takenAt) {
        Endings.lost(
                step,
                job.spec().rerunnable() ? held(job, step) : job,
                takenAt,
                "its run ended after the backup of " + Instant.ofEpochSecond(takenAt) + ", with an unknown result");
    }

    private static Job held(Job job, Step step) {
        return job.withHolds(job.holds().plus(Holds.RESTORE), step.now());
    }
}
