package org.partita.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.vertx.core.Future;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.Build;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Usage;
import org.partita.core.policy.Eviction;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Invariants;
import org.partita.server.machine.Site;
import org.partita.server.machine.config.Configure;
import org.partita.server.machine.config.FoundCluster;
import org.partita.server.machine.job.Endings;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.StartJobs;
import org.partita.server.machine.job.Submit;
import org.partita.server.machine.node.MomArrived;
import org.partita.server.writer.FakeStore;
import org.partita.server.writer.Writer;

/** The real writer and state machine on a fake store and a fake clock. The invariants are checked after each command. */
public final class TestServer {
    public static final Caller ROOT = user("root");
    public static final Caller ALICE = user("alice");
    public static final Caller BOB = user("bob");
    private static final Pattern WORD = Pattern.compile("(?:[^ \"]++|\"[^\"]*+\")++");

    public final FakeStore store;
    public final Writer writer;
    private long now;

    public TestServer() {
        this("root");
    }

    public TestServer(String runAs) {
        this(runAs, new FakeStore(), 1_000_000);
        writer.open();
        run(new FoundCluster("srv"));
    }

    private TestServer(String runAs, FakeStore store, long start) {
        this.store = store;
        now = start;
        writer = new Writer(
                store, new Site(runAs, "head", Path.of("/home"), ZoneOffset.UTC), () -> Instant.ofEpochSecond(now));
    }

    /** Another process on the same database, with a clock of its own. Its writer has yet to be opened. */
    public TestServer another() {
        return new TestServer(writer.site().user(), store.anotherConnection(), now);
    }

    public static Caller user(String name) {
        return new Caller(name, List.of("users"), "head");
    }

    public ClusterState view() {
        return writer.view();
    }

    public long now() {
        return now;
    }

    public void advance(long seconds) {
        now += seconds;
    }

    /** Gives the reply, or throws the refusal, which must have changed nothing. */
    public <R> R run(Command<R> command) {
        int commits = store.batches().size();
        List<Job> before = List.copyOf(view().jobs());
        Future<R> reply = writer.execute(command);
        Invariants.check(view());
        Invariants.checkLimitsKept(before, view());
        assertThat(writer.isWritable()).as("the command kept its contract").isTrue();
        if (reply.failed()) {
            assertThat(store.batches()).hasSize(commits);
            throw (RuntimeException) reply.cause();
        }
        return reply.result();
    }

    /** Runs lines such as "create queue a x=1 y+=2", "set server default x=1", "unset node n x" and "delete sched s". */
    public List<String> qmgr(String... lines) {
        return Stream.of(lines).flatMap(line -> qmgr(ROOT, line).stream()).toList();
    }

    public List<String> qmgr(Caller caller, String line) {
        return run(configure(caller, line));
    }

    public static Configure configure(Caller caller, String line) {
        List<String> words = WORD.matcher(line)
                .results()
                .map(word -> word.group().replace("\"", ""))
                .toList();
        Configure.Verb verb = words.get(0).endsWith("set")
                ? Configure.Verb.CHANGE
                : Configure.Verb.valueOf(words.get(0).toUpperCase(Locale.ROOT));
        Kind kind = Kind.valueOf(words.get(1).toUpperCase(Locale.ROOT));
        List<Edit> edits = words.stream().skip(3).map(TestServer::edit).toList();
        return new Configure(caller, verb, kind, words.get(2), edits);
    }

    public void queue(String name, String... settings) {
        qmgr(("create queue " + name + " queue_type=execution enabled=true started=true " + String.join(" ", settings))
                .strip());
    }

    /** Nodes with 4 CPUs whose moms have said hello. */
    public void nodes(String... names) {
        Stream.of(names).forEach(name -> run(new MomArrived(hello(name))));
    }

    public static FromMom.Hello hello(String node) {
        return new FromMom.Hello(node, Build.hardware(node), List.of(), List.of());
    }

    public long submit(String resources) {
        return submit(ALICE, resources, "");
    }

    public long submit(Caller caller, String resources, String attributes) {
        return run(submission(caller, resources, attributes));
    }

    public static Submit submission(Caller caller, String resources, String attributes) {
        return new Submit(
                caller,
                Submission.verbatim("true", null, null, Build.pairs(attributes), Build.pairs(resources), null),
                null);
    }

    /** Proposes a start as the default scheduler, and gives the reason if it is refused. */
    public Optional<Reason> propose(long job, String... nodes) {
        return proposeAs(Sched.DEFAULT, job, nodes);
    }

    public Optional<Reason> proposeAs(String sched, long job, String... nodes) {
        return proposeAs(sched, new FromSched.Start(job, List.of(nodes)));
    }

    /** Proposes a start on one node for which these jobs make room. */
    public Optional<Reason> preempt(long job, String node, Eviction how, long... victims) {
        List<FromSched.Victim> named = LongStream.of(victims)
                .mapToObj(victim -> new FromSched.Victim(job(victim).runId(), how))
                .toList();
        return proposeAs(Sched.DEFAULT, new FromSched.Start(job, List.of(node), null, named));
    }

    public Optional<Reason> proposeAs(String sched, FromSched.Start start) {
        return run(new StartJobs(sched, List.of(start), node -> true)).stream()
                .map(ToSched.Refused::reason)
                .findFirst();
    }

    public long running(String resources, String attributes, String... nodes) {
        long job = submit(ALICE, resources, attributes);
        assertThat(propose(job, nodes)).isEmpty();
        return job;
    }

    public FromMom.Ended ended(long job, FromMom.Cause cause, int status) {
        return new FromMom.Ended(job(job).runId(), cause, status, Usage.NONE, now, null);
    }

    public boolean end(long job, FromMom.Cause cause, int status) {
        String node = job(job).activeRun().orElseThrow().placement().firstMom();
        return run(step -> Endings.reported(step, node, ended(job, cause, status)));
    }

    public List<ErrorCode> control(Caller caller, JobControl.Operation operation, long id) {
        Map<Long, Job> known = store.job(id).map(job -> Map.of(id, job)).orElse(Map.of());
        return run(new JobControl(caller, operation, List.of(id), known)).stream()
                .map(problem -> problem.refusal().code())
                .toList();
    }

    public void delete(long job) {
        assertThat(control(ALICE, new JobControl.Delete(false, false), job)).isEmpty();
    }

    public Job job(long id) {
        return store.job(id).orElseThrow();
    }

    public char state(long id) {
        return view().letterOf(job(id));
    }

    public Outcome outcome(long id) {
        return ((JobState.Finished) job(id).state()).outcome();
    }

    /** Runs something that must be refused, and gives the refusal. */
    public static Refusal refusal(Runnable action) {
        return assertThrows(Refusal.class, action::run);
    }

    private static Edit edit(String word) {
        Matcher parts = Pattern.compile("(.*?)([-+]?)=(.*)").matcher(word);
        if (!parts.matches()) {
            return Edit.unset(word);
        }
        Edit.Op op =
                parts.group(2).isEmpty() ? Edit.Op.SET : parts.group(2).equals("+") ? Edit.Op.ADD : Edit.Op.SUBTRACT;
        return new Edit(parts.group(1), op, parts.group(3));
    }
}
