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
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.error.Fatal;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.Request;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Change;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;
import org.partita.sched.swf.Trace;

/** A trace on a machine that is one pool of processors, with one queue and one scheduler. */
public final class Replay {
    /** The figures of a replay, and how many of the trace's jobs it had to leave out. */
    @PinnedFormat("command/simulate-replay")
    public record Report(@JsonUnwrapped Summary summary, int skipped) {
        public String text() {
            List<List<String>> rows = new ArrayList<>(Summary.rows(summary));
            rows.add(1, List.of("Jobs skipped", Integer.toString(skipped)));
            return Columns.of(rows);
        }
    }

    private record Shape(long processors, long walltime, long user, long group) {}

    private static final String NAME = "trace";
    private static final String QUEUE = "workq";
    private static final Output NO_OUTPUT = new Output("/dev/null", "/dev/null", "n", "n");

    private final Trace trace;
    private final int processors;

    /** In the order of the queue. Each one's job has its place here, from 1, as its id. */
    private final List<Trace.Entry> entries;

    private final Scenario scenario;

    public Replay(Trace trace, int processors, Amendment amendment) {
        this.trace = trace;
        this.processors = processors;
        entries = trace.entries().stream()
                .filter(entry -> entry.canRunOn(processors))
                .sorted(Comparator.comparingLong(Trace.Entry::submitted))
                .toList();
        if (entries.isEmpty()) {
            throw new Fatal(
                    trace.entries().isEmpty()
                            ? "the trace has no jobs"
                            : "no job of the trace has a submit time, a run time and from 1 to " + processors
                                    + " processors");
        }
        scenario = new Scenario(
                        machine(processors),
                        trace.zone(),
                        trace.origin() + entries.get(0).submitted(),
                        tasks(entries, trace.origin()))
                .with(Sched.DEFAULT, amendment);
    }

    public Scenario scenario() {
        return scenario;
    }

    public Report report(Map<Long, Fate> fates) {
        return new Report(
                Summary.of(scenario.tasks(), fates, scenario.from(), processors),
                trace.entries().size() - entries.size());
    }

    /** The number and the start second of each job that finished, both as the trace counts them. */
    public Stream<String> starts(Map<Long, Fate> fates) {
        return IntStream.range(0, entries.size())
                .boxed()
                .sorted(Comparator.comparingLong(i -> entries.get(i).number()))
                .flatMap(i -> Stream.ofNullable(fates.get(i + 1L))
                        .map(fate -> entries.get(i).number() + " " + (fate.start() - trace.origin())));
    }

    private static List<Change> machine(int processors) {
        Hardware hardware = new Hardware(NAME, "linux", processors, processors, 0, NAME, NAME);
        return Stream.<Configured>of(
                        new Server(NAME, Settings.NONE),
                        new Sched(Sched.DEFAULT, Settings.NONE.with(Sched.SCHEDULING, "True")),
                        new Queue(
                                QUEUE,
                                Settings.NONE.with(Queue.TYPE, "Execution").with(Queue.STARTED, "True")),
                        Node.unseen(NAME, 0).connected(hardware, 0))
                .<Change>map(Change.Put::new)
                .toList();
    }

    private static List<Task> tasks(List<Trace.Entry> entries, long origin) {
        Requests requests = new Requests(new Catalog(List.of()), Resources.NONE, Resources.NONE);
        Map<Shape, JobSpec> specs = new HashMap<>();
        List<Task> tasks = new ArrayList<>();
        for (Trace.Entry entry : entries) {
            JobSpec spec = specs.computeIfAbsent(
                    new Shape(entry.processors(), entry.walltime(), entry.user(), entry.group()),
                    shape -> spec(shape, requests));
            tasks.add(new Task(
                    Job.submitted(tasks.size() + 1L, spec, QUEUE, Holds.NONE, origin + entry.submitted()),
                    entry.runs()));
        }
        return tasks;
    }

    private static JobSpec spec(Shape shape, Requests requests) {
        Request request = requests.build(Resources.NONE
                .with(BuiltIn.NCPUS, new Count(shape.processors()))
                .with(BuiltIn.WALLTIME, new Span(shape.walltime())));
        Owner owner = new Owner("user" + shape.user(), List.of("group" + shape.group()), NAME);
        return new JobSpec(
                NAME, owner, request, NO_OUTPUT, JobSpec.DEFAULT_PROJECT, null, 0, true, null, Settings.NONE);
    }
}
