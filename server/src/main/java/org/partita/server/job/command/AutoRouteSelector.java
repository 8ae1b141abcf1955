package org.partita.server.job.command;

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
import org.partita.core.fit.CapacityEstimate;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;

/**
 * Under auto_route, chooses the queue for a job that names none. There is at most one candidate queue for each
 * partition.
 */
final class AutoRouteSelector {
    /**
     * The start delay assumed for a partition that has room but whose scheduler has not answered, for example because
     * it has not started yet.
     */
    private static final long ASSUMED_START_DELAY_SECONDS = 5;

    /** Whether a queue can run the job, ordered from best to worst. */
    private enum Availability {
        SERVED,
        STALLED,
        NEVER_FITS
    }

    /**
     * The job as one queue would admit it.
     *
     * @param load the CPUs requested by the partition's queued and running jobs, divided by its CPUs that are up
     * @param hasRoom whether there are enough CPUs for all those jobs and this one
     */
    private record Option(Job job, Availability availability, double load, boolean hasRoom) {}

    private final ClusterState state;

    private final List<Option> options;

    /** If every queue refuses the job, this throws the first queue's refusal. */
    AutoRouteSelector(ClusterState state, Function<String, Job> admission) {
        this.state = state;

        Map<String, Option> byPartition = new LinkedHashMap<>();
        Refusal first = null;
        for (Queue candidate : candidateQueues()) {
            try {
                Job job = admission.apply(candidate.name());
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
     * Returns the job in the queue where it would start first. The lowest load breaks a tie. Load alone decides if no
     * queue can start the job at once and some start time is unknown.
     *
     * @param forecasts the schedulers' forecasts by queue, which may be empty
     */
    Job best(Map<String, AutoRouteForecast> forecasts, long now) {
        Map<Availability, List<Option>> byAvailability = options.stream()
                .collect(Collectors.groupingBy(
                        option ->
                                availability(option, forecasts.get(option.job().queue())),
                        TreeMap::new,
                        Collectors.toList()));
        List<Option> contenders = byAvailability.values().iterator().next();
        Function<Option, OptionalLong> start =
                option -> expectedStart(option, forecasts.get(option.job().queue()), now);
        boolean byTime = contenders.stream().map(start).allMatch(OptionalLong::isPresent)
                || contenders.stream()
                        .map(start)
                        .anyMatch(at -> at.orElse(Long.MAX_VALUE) <= now + ASSUMED_START_DELAY_SECONDS);
        return contenders.stream()
                .min(Comparator.<Option>comparingLong(
                                option -> byTime ? start.apply(option).orElse(Long.MAX_VALUE) : 0)
                        .thenComparingDouble(Option::load))
                .orElseThrow()
                .job();
    }

    private static Availability availability(Option option, @Nullable AutoRouteForecast forecast) {
        if (forecast == AutoRouteForecast.NoStart.NEVER_FITS) {
            return Availability.NEVER_FITS;
        }
        if (option.availability() != Availability.NEVER_FITS) {
            return forecast == AutoRouteForecast.NoStart.SCHEDULER_DOWN ? Availability.STALLED : option.availability();
        }
        // A scheduler's start time overrides the server's estimate, because the scheduler also knows which nodes it
        // could borrow.
        return forecast instanceof AutoRouteForecast.StartsAt startsAt && startsAt.at() < Long.MAX_VALUE
                ? Availability.SERVED
                : Availability.NEVER_FITS;
    }

    private static OptionalLong expectedStart(Option option, @Nullable AutoRouteForecast forecast, long now) {
        if (forecast instanceof AutoRouteForecast.StartsAt startsAt) {
            // Immediate starts are made equal, because the schedulers may have read their clocks a second apart.
            return OptionalLong.of(Math.max(now + 1, startsAt.at()));
        }
        return option.hasRoom() ? OptionalLong.of(now + ASSUMED_START_DELAY_SECONDS) : OptionalLong.empty();
    }

    /** Returns the default queue, and then the others in the order of their creation. */
    private List<Queue> candidateQueues() {
        Stream<Queue> open = state.queues()
                .filter(queue -> queue.isEnabled()
                        && !queue.settings().find(Queue.FROM_ROUTE_ONLY).orElse(false)
                        && state.reservations().ofQueue(queue.name()).isEmpty());
        return Stream.concat(state.server().settings().find(Server.DEFAULT_QUEUE).flatMap(state::queue).stream(), open)
                .distinct()
                .toList();
    }

    private Option better(@Nullable Option earlier, Job job) {
        if (earlier != null && earlier.availability() == Availability.SERVED) {
            return earlier;
        }
        Option later = evaluate(job);
        return earlier == null || later.availability().compareTo(earlier.availability()) < 0 ? later : earlier;
    }

    private Option evaluate(Job job) {
        Queue queue = state.queueOf(job);
        double cpus = (double) state.cpusInService(queue.partition());
        double wanted = state.queues()
                .filter(other -> other.partition().equals(queue.partition()))
                .mapToDouble(other -> (double) state.queueTotals(other.name()).cpusRequested())
                .sum();
        Availability availability = !mightFit(queue, job)
                ? Availability.NEVER_FITS
                : isServed(queue) && cpus > 0 ? Availability.SERVED : Availability.STALLED;
        double own = (double) job.request().resources().amount(BuiltInResources.NCPUS);
        return new Option(job, availability, wanted / Math.max(1, cpus), wanted + own <= cpus);
    }

    /** Tries ever larger sets of nodes, because for most jobs the first few are enough. */
    private boolean mightFit(Queue queue, Job job) {
        ResourceRequest request = EffectiveRequest.of(state, job);
        for (long nodeLimit = 1; ; nodeLimit *= 16) {
            List<Node> nodes = state.nodes()
                    .filter(node -> NodeFit.serves(state, node, queue)
                            && NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec())))
                    .limit(nodeLimit)
                    .toList();
            boolean fits = CapacityEstimate.mightFit(state, request, nodes);
            if (fits || nodes.size() < nodeLimit) {
                return fits;
            }
        }
    }

    private boolean isServed(Queue queue) {
        return queue.isStarted()
                && !queue.is(Queue.Type.ROUTE)
                && state.schedOf(queue)
                        .map(Sched::isScheduling)
                        .orElseGet(() -> state.server().automationSettings().isAutoSchedEnabled()
                                && state.defaultSched().isScheduling());
    }
}
