package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.error.Refusal;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.policy.Eviction;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.proposal.Preemption;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.TextList;
import org.partita.sched.order.Level;
import org.partita.sched.order.Levels;
import org.partita.sched.order.Turn;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Board;

/** The started jobs of a scheduler that could be preempted in one pass. */
final class Targets {
    private static final Comparator<Job> OLDEST_FIRST = Comparator.<Job>comparingLong(
                    job -> job.activeRun().orElseThrow().startedAt())
            .thenComparingLong(Job::id);

    private final Board board;
    private final Levels levels;
    private final Predicate<Job> taken;
    private final Policy.Preemption policy;
    private final List<Target> all = new ArrayList<>();
    /** By job: how it is ended if what it keeps on suspension is needed. */
    private final Map<Long, Target> endings = new HashMap<>();

    /** The test passes the jobs that this pass has preempted already. */
    Targets(Board board, Levels levels, Predicate<Job> taken) {
        this.taken = taken;
        this.board = board;
        this.levels = levels;
        policy = board.policy().preemption();
        for (Job job : board.state().activeJobs()) {
            if ((!job.isSuspended() || Preemption.isPreempted(job))
                    && board.state().reservations().ofQueue(job.queue()).isEmpty()
                    && board.state()
                            .queue(job.queue())
                            .filter(board.sched()::serves)
                            .isPresent()) {
                add(job);
            }
        }
        board.guests()
                .forEach(guest -> all.add(new Target(guest.job(), Eviction.REQUEUE, guest.span(), null, null, true)));
        Comparator<Target> oldestFirst = Comparator.comparing(Target::job, OLDEST_FIRST);
        all.sort(policy.newestFirst() ? oldestFirst.reversed() : oldestFirst);
    }

    /** Whether ending jobs would free more than suspending them. */
    boolean keepAnything() {
        return !endings.isEmpty();
    }

    /**
     * Those that a job may preempt, the lowest level first and then by preempt_sort.
     *
     * @param ending whether those that keep something on suspension get their next method
     */
    List<Target> of(Turn turn, boolean ending) {
        record Ranked(Target target, Level level) {}
        Predicate<Job> wanted = wantedBy(turn.job());
        return all.stream()
                .filter(target -> !taken.test(target.job()))
                .map(target -> ending && !target.guest() ? endingOf(turn.job(), target) : target)
                .filter(target -> target.ends() || !target.job().isSuspended())
                .filter(target -> target.guest() || (wanted.test(target.job()) && !undoesOlderTree(turn.job(), target)))
                .map(target -> new Ranked(target, levels.ofRunning(target.job())))
                .filter(ranked -> ranked.target().guest() || turn.level().isAbove(ranked.level()))
                .sorted(Comparator.comparing(Ranked::level).reversed())
                .map(Ranked::target)
                .toList();
    }

    /** The root of a parent or a child. */
    static OptionalLong treeOf(Job job) {
        return job.isInTree() || job.members().parental() ? OptionalLong.of(job.root()) : OptionalLong.empty();
    }

    private Target endingOf(Job preemptor, Target mild) {
        Target ending = endings.get(mild.job().id());
        return ending == null || undoesOlderTree(preemptor, ending) ? mild : ending;
    }

    private void add(Job job) {
        List<Eviction> methods = methods(job);
        if (methods.isEmpty()) {
            return;
        }
        Target first = job.isSuspended() ? target(board, job, Eviction.SUSPEND) : target(board, job, methods.get(0));
        all.add(first);
        if (first.after() != null && !first.after().claims().areNothing()) {
            methods.stream()
                    .filter(method -> method != Eviction.SUSPEND)
                    .findFirst()
                    .ifPresent(
                            method -> endings.put(job.id(), new Target(job, method, first.span(), null, first, false)));
        }
    }

    /** A parent takes its children with it, and so two trees, or two branches, could undo each other for ever. */
    private static boolean undoesOlderTree(Job preemptor, Target target) {
        return target.ends()
                && !target.isLeaving()
                && target.job().members().parental()
                && treeOf(preemptor).stream().anyMatch(root -> target.job().root() <= root);
    }

    private List<Eviction> methods(Job job) {
        if (job.state() instanceof JobState.Exiting) {
            return List.of(Eviction.DELETE);
        }
        double used = (double) job.activeRun().orElseThrow().secondsRun(board.now());
        double walltime = (double) Math.max(1, job.request().longestSeconds());
        return policy.methods().methods(100 * (1 - used / walltime), job.spec().rerunnable()).stream()
                .map(method -> method == Eviction.SUSPEND ? mildest(job) : method)
                .toList();
    }

    /** A suspended job would hold on to borrowed nodes. */
    private static Eviction mildest(Job job) {
        return job.activeRun().orElseThrow().placement().lenders().isEmpty() ? Eviction.SUSPEND : Eviction.REQUEUE;
    }

    /** The running jobs, the newest first, that a suspended job may displace in order to go on. */
    static List<Target> inTheRoomOf(Board board, Levels levels, Turn turn) {
        ClusterState state = board.state();
        Claims needed = turn.ask().resumes().orElseThrow().claims();
        Stream<Job> near = turn.ask().demand().fitsPools(Window.PRESENT)
                ? turn.job().activeRun().orElseThrow().placement().parts().stream()
                        .map(Placement.Part::host)
                        .distinct()
                        .flatMap(host -> state.hostLoad(host).jobs().stream())
                        .distinct()
                        .map(id -> state.job(id).orElseThrow())
                : state.activeJobs().stream();
        return near.filter(job -> RunClaim.mayTakeRoomBack(state, turn.job(), job)
                        && board.sched().serves(state.queueOf(job)))
                .filter(job -> board.timeline().tracked(job.id()).claims().meet(needed)
                        && !levels.ofRunning(job).isAbove(turn.level()))
                .sorted(OLDEST_FIRST.reversed())
                .map(job -> target(board, job, mildest(job)))
                .toList();
    }

    private static Target target(Board board, Job job, Eviction eviction) {
        Run run = job.activeRun().orElseThrow();
        Span after = eviction != Eviction.SUSPEND
                ? null
                : board.timeline()
                        .spanOf(job.in(
                                new JobState.Running(run.suspended(
                                        board.now(), board.state().server().keptOnSuspend(run))),
                                board.now()));
        return new Target(job, eviction, board.timeline().tracked(job.id()), after, null, false);
    }

    /** A job that names no preempt_targets may preempt any. */
    private Predicate<Job> wantedBy(Job preemptor) {
        if (!(preemptor.request().resources().get(BuiltIn.PREEMPT_TARGETS) instanceof TextList list)) {
            return job -> true;
        }
        List<PreemptTarget> wanted = new ArrayList<>();
        for (String item : list.items()) {
            try {
                PreemptTarget.parse(item, board.state().catalog()).ifPresent(wanted::add);
            } catch (Refusal outdated) {
                // Its resource was deleted or given another type after the job was submitted, so it names no job.
            }
        }
        return job -> wanted.stream().anyMatch(target -> target.covers(job));
    }
}
