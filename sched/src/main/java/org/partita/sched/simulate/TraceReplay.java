package org.partita.sched.simulate;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.FatalException;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Change;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.sched.swf.WorkloadTrace;

/** Sets up the replay of a trace on a cluster that is one pool of processors, with one queue and one scheduler. */
public final class TraceReplay {
    /** The figures of a replay, and how many of the trace's jobs it had to leave out. */
    @PinnedFormat("command/simulate-replay")
    public record Report(@JsonUnwrapped SimulationSummary summary, int skipped) {
        public String text() {
            List<List<String>> rows = new ArrayList<>(SimulationSummary.rows(summary));
            rows.add(1, List.of("Jobs skipped", Integer.toString(skipped)));
            return ReportTableFormatter.format(rows);
        }
    }

    private record Shape(long processors, long walltime, long user, long group) {}

    private static final String NAME = "trace";
    private static final String QUEUE = "workq";

    private final WorkloadTrace trace;
    private final int processors;

    /** The entries in queue order. Each entry's job has its position in this list, counted from 1, as its id. */
    private final List<WorkloadTrace.Entry> entries;

    private final SimulationScenario scenario;

    public TraceReplay(WorkloadTrace trace, int processors, PolicyOverrides overrides) {
        this.trace = trace;
        this.processors = processors;
        entries = trace.entries().stream()
                .filter(entry -> entry.canRunOn(processors))
                .sorted(Comparator.comparingLong(WorkloadTrace.Entry::submitted))
                .toList();
        if (entries.isEmpty()) {
            throw new FatalException(
                    trace.entries().isEmpty()
                            ? "the trace has no jobs"
                            : "no job of the trace has a submit time, a run time and from 1 to " + processors
                                    + " processors");
        }
        scenario = new SimulationScenario(
                        clusterOf(processors),
                        trace.zone(),
                        trace.origin() + entries.get(0).submitted(),
                        tasks(entries, trace.origin()))
                .withOverrides(Sched.DEFAULT, overrides);
    }

    public SimulationScenario scenario() {
        return scenario;
    }

    public Report report(Map<Long, SimulatedJobResult> results) {
        return new Report(
                SimulationSummary.of(scenario.tasks(), results, scenario.from(), processors),
                trace.entries().size() - entries.size());
    }

    /** Returns a line with the number and the start second of each job that finished, both as the trace counts them. */
    public Stream<String> starts(Map<Long, SimulatedJobResult> results) {
        return IntStream.range(0, entries.size())
                .boxed()
                .sorted(Comparator.comparingLong(i -> entries.get(i).number()))
                .flatMap(i -> Stream.ofNullable(results.get(i + 1L))
                        .map(result -> entries.get(i).number() + " " + (result.start() - trace.origin())));
    }

    private static List<Change> clusterOf(int processors) {
        NodeHardware hardware = new NodeHardware(NAME, "linux", processors, processors, 0, NAME, NAME);
        return Stream.<ConfigObject>of(
                        new Server(NAME, Settings.NONE),
                        new Sched(Sched.DEFAULT, Settings.NONE.with(Sched.SCHEDULING, "True")),
                        new Queue(
                                QUEUE,
                                Settings.NONE.with(Queue.TYPE, "Execution").with(Queue.STARTED, "True")),
                        Node.neverConnected(NAME, 0).connected(hardware, 0))
                .<Change>map(Change.PutObject::new)
                .toList();
    }

    private static List<SimulatedJob> tasks(List<WorkloadTrace.Entry> entries, long origin) {
        ResourceRequestBuilder resourceRequestBuilder =
                new ResourceRequestBuilder(new ResourceCatalog(List.of()), Resources.NONE, Resources.NONE);
        Map<Shape, JobSpec> specs = new HashMap<>();
        List<SimulatedJob> tasks = new ArrayList<>();
        for (WorkloadTrace.Entry entry : entries) {
            JobSpec spec = specs.computeIfAbsent(
                    new Shape(entry.processors(), entry.walltime(), entry.user(), entry.group()),
                    shape -> spec(shape, resourceRequestBuilder));
            tasks.add(new SimulatedJob(
                    Job.submitted(tasks.size() + 1L, spec, QUEUE, Holds.NONE, origin + entry.submitted()),
                    entry.runSeconds()));
        }
        return tasks;
    }

    private static JobSpec spec(Shape shape, ResourceRequestBuilder resourceRequestBuilder) {
        ResourceRequest request = resourceRequestBuilder.build(Resources.NONE
                .with(BuiltInResources.NCPUS, new IntegerValue(shape.processors()))
                .with(BuiltInResources.WALLTIME, new DurationValue(shape.walltime())));
        Owner owner = new Owner("user" + shape.user(), List.of("group" + shape.group()), NAME);
        return new JobSpec(NAME, owner, request, OutputSpec.DISCARDED, JobSpec.DEFAULT_PROJECT);
    }
}
