package org.partita.server.machine.job;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Capacity;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;

/** Under auto_route, the queues that a job which names none could go to: one for each partition. */
final class Destinations {
    /** What a partition with room is taken to need when its scheduler has said nothing, as when that has yet to start. */
    private static final long UNHEARD_SECONDS = 5;

    /** From best to worst. */
    private enum Standing {
        SERVED,
        STALLED,
        HOPELESS
    }

    /**
     * The job as one queue would have it.
     *
     * @param load the CPUs that its partition's queued and running jobs ask for, for each that is up
     * @param hasRoom whether there are enough CPUs for all those and this one
     */
    private record Option(Job job, Standing standing, double load, boolean hasRoom) {}

    private final ClusterState state;

    private final List<Option> options;

    /** Refuses as the first queue does, if all do. */
    Destinations(ClusterState state, Function<String, Job> admission) {
        this.state = state;

        Map<String, Option> byPartition = new LinkedHashMap<>();
        Refusal first = null;
        for (Queue entrance : entrances()) {
            try {
                Job job = admission.apply(entrance.name());
                byPartition.compute(state.queueOf(job).partition(), (partition, earlier) -> better(earlier, job));
            } catch (Refusal refusal) {
                first = first == null ? refusal : first;
            }
        }
        if (byPartition.isEmpty()) {
            throw first == null ? ErrorCode.NO_DEFAULT_QUEUE.refusal() : first;
        }
        options = List.copyOf(byPartition.values());
    }

    List<Job> all() {
        return options.stream().map(Option::job).toList();
    }

    /**
     * The one that starts first. Loads decide a tie, and decide alone if nothing starts at once and a time is missing.
     *
     * @param prospects by queue; there need not be any
     */
    Job best(Map<String, Prospect> prospects, long now) {
        Map<Standing, List<Option>> byStanding = options.stream()
                .collect(Collectors.groupingBy(
                        option -> standing(option, prospects.get(option.job().queue())),
                        TreeMap::new,
                        Collectors.toList()));
        List<Option> contenders = byStanding.values().iterator().next();
        Function<Option, OptionalLong> start =
                option -> start(option, prospects.get(option.job().queue()), now);
        boolean byTime = contenders.stream().map(start).allMatch(OptionalLong::isPresent)
                || contenders.stream().map(start).anyMatch(at -> at.orElse(Long.MAX_VALUE) <= now + UNHEARD_SECONDS);
        return contenders.stream()
                .min(Comparator.<Option>comparingLong(
                                option -> byTime ? start.apply(option).orElse(Long.MAX_VALUE) : 0)
                        .thenComparingDouble(Option::load))
                .orElseThrow()
                .job();
    }

    private static Standing standing(Option option, @Nullable Prospect prospect) {
        if (prospect == Prospect.Hindrance.NEVER_FITS) {
            return Standing.HOPELESS;
        }
        if (option.standing() != Standing.HOPELESS) {
            return prospect == Prospect.Hindrance.SCHEDULER_DOWN ? Standing.STALLED : option.standing();
        }
        // A scheduler also knows what it could borrow.
        return prospect instanceof Prospect.Starts starts && starts.at() < Long.MAX_VALUE
                ? Standing.SERVED
                : Standing.HOPELESS;
    }

    private static OptionalLong start(Option option, @Nullable Prospect prospect, long now) {
        if (prospect instanceof Prospect.Starts starts) {
            // Schedulers that each say "at once" may have read their clocks a second apart.
            return OptionalLong.of(Math.max(now + 1, starts.at()));
        }
        return option.hasRoom() ? OptionalLong.of(now + UNHEARD_SECONDS) : OptionalLong.empty();
    }

    /** The default queue, and then the others in the order of their creation. */
    private List<Queue> entrances() {
        Stream<Queue> open = state.queues()
                .filter(queue -> queue.isEnabled()
                        && !queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)
                        && state.reservations().ofQueue(queue.name()).isEmpty());
        return Stream.concat(state.server().settings().find(Server.DEFAULT_QUEUE).flatMap(state::queue).stream(), open)
                .distinct()
                .toList();
    }

    private Option better(@Nullable Option earlier, Job job) {
        if (earlier != null && earlier.standing() == Standing.SERVED) {
            return earlier;
        }
        Option later = option(job);
        return earlier == null || later.standing().compareTo(earlier.standing()) < 0 ? later : earlier;
    }

    private Option option(Job job) {
        Queue queue = state.queueOf(job);
        double cpus = (double) state.cpusUp(queue.partition());
        double wanted = state.queues()
                .filter(other -> other.partition().equals(queue.partition()))
                .mapToDouble(other -> (double) state.queueTally(other.name()).cpusWanted())
                .sum();
        Standing standing = !mightHold(queue, job)
                ? Standing.HOPELESS
                : isServed(queue) && cpus > 0 ? Standing.SERVED : Standing.STALLED;
        double own = (double) job.request().resources().amount(BuiltIn.NCPUS);
        return new Option(job, standing, wanted / Math.max(1, cpus), wanted + own <= cpus);
    }

    /** Looks at more and more nodes, since for most jobs the first few settle it. */
    private boolean mightHold(Queue queue, Job job) {
        Request request = Scheduled.request(state, job);
        for (long most = 1; ; most *= 16) {
            List<Node> nodes = state.nodes()
                    .filter(node -> NodeFit.serves(state, node, queue)
                            && NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec())))
                    .limit(most)
                    .toList();
            boolean holds = Capacity.mightHold(state, request, nodes);
            if (holds || nodes.size() < most) {
                return holds;
            }
        }
    }

    private boolean isServed(Queue queue) {
        return queue.isStarted()
                && !queue.is(Queue.Type.ROUTE)
                && state.schedOf(queue)
                        .map(Sched::isScheduling)
                        .orElseGet(() -> state.server().automation().startsSchedulers()
                                && state.defaultSched().isScheduling());
    }
}
