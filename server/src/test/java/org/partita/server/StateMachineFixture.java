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
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.config.command.ConfigureObject;
import org.partita.server.config.command.InitializeCluster;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.RunCompletion;
import org.partita.server.job.command.StartJobs;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.node.command.RegisterMom;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.StateCommand;
import org.partita.server.state.StateInvariants;
import org.partita.server.state.writer.FakeStateStore;
import org.partita.server.state.writer.Writer;

/** The real writer and state machine on a fake store and a fake clock. The invariants are checked after each command. */
public final class StateMachineFixture {
    public static final AuthenticatedCaller ROOT = user("root");
    public static final AuthenticatedCaller ALICE = user("alice");
    public static final AuthenticatedCaller BOB = user("bob");
    private static final Pattern WORD = Pattern.compile("(?:[^ \"]++|\"[^\"]*+\")++");

    public final FakeStateStore store;
    public final Writer writer;
    private long now;

    public StateMachineFixture() {
        this("root");
    }

    public StateMachineFixture(String runAs) {
        this(runAs, new FakeStateStore(), 1_000_000);
        writer.open();
        run(new InitializeCluster("srv"));
    }

    private StateMachineFixture(String runAs, FakeStateStore store, long start) {
        this.store = store;
        now = start;
        writer = new Writer(
                store,
                new ServerIdentity(runAs, "head", Path.of("/home"), ZoneOffset.UTC),
                () -> Instant.ofEpochSecond(now),
                ServerAssembly.RULES);
    }

    /** Returns another server on the same database, with a clock of its own. Its writer is not open yet. */
    public StateMachineFixture secondServer() {
        return new StateMachineFixture(writer.serverIdentity().user(), store.anotherConnection(), now);
    }

    public static AuthenticatedCaller user(String name) {
        return new AuthenticatedCaller(name, List.of("users"), "head");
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

    /** Runs a command and returns its reply, or throws its refusal after checking that nothing was committed. */
    public <R> R run(StateCommand<R> command) {
        int commits = store.batches().size();
        List<Job> before = List.copyOf(view().jobs());
        Future<R> reply = writer.execute(command);
        StateInvariants.check(view());
        StateInvariants.checkLimitsRespected(before, view());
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

    public List<String> qmgr(AuthenticatedCaller caller, String line) {
        return run(configure(caller, line));
    }

    public static ConfigureObject configure(AuthenticatedCaller caller, String line) {
        List<String> words = WORD.matcher(line)
                .results()
                .map(word -> word.group().replace("\"", ""))
                .toList();
        ConfigureObject.Verb verb = words.get(0).endsWith("set")
                ? ConfigureObject.Verb.CHANGE
                : ConfigureObject.Verb.valueOf(words.get(0).toUpperCase(Locale.ROOT));
        ObjectKind kind = ObjectKind.valueOf(words.get(1).toUpperCase(Locale.ROOT));
        List<AttributeEdit> edits =
                words.stream().skip(3).map(StateMachineFixture::edit).toList();
        return new ConfigureObject(caller, verb, kind, words.get(2), edits);
    }

    public void createQueue(String name, String... settings) {
        qmgr(("create queue " + name + " queue_type=execution enabled=true started=true " + String.join(" ", settings))
                .strip());
    }

    /** Adds nodes with 4 CPUs whose moms have connected. */
    public void addNodes(String... names) {
        Stream.of(names).forEach(name -> run(new RegisterMom(hello(name))));
    }

    public static FromMom.Hello hello(String node) {
        return new FromMom.Hello(node, ModelFixtures.hardware(node), List.of(), List.of());
    }

    public long submit(String resources) {
        return submit(ALICE, resources, "");
    }

    public long submit(AuthenticatedCaller caller, String resources, String attributes) {
        return run(submission(caller, resources, attributes));
    }

    public static SubmitJob submission(AuthenticatedCaller caller, String resources, String attributes) {
        return new SubmitJob(
                caller,
                SubmitRequest.verbatim(
                        "true",
                        null,
                        null,
                        ModelFixtures.parsePairs(attributes),
                        ModelFixtures.parsePairs(resources),
                        null),
                null);
    }

    /** Proposes a start as the default scheduler, and returns the reason if it is refused. */
    public Optional<Reason> propose(long job, String... nodes) {
        return proposeAs(Sched.DEFAULT, job, nodes);
    }

    public Optional<Reason> proposeAs(String sched, long job, String... nodes) {
        return proposeAs(sched, new FromSched.Start(job, List.of(nodes)));
    }

    /** Proposes a start on one node that preempts these jobs. */
    public Optional<Reason> preempt(long job, String node, PreemptMethod how, long... victims) {
        List<FromSched.Victim> named = LongStream.of(victims)
                .mapToObj(victim -> new FromSched.Victim(job(victim).runId(), how))
                .toList();
        return proposeAs(Sched.DEFAULT, new FromSched.Start(job, List.of(node), null, named));
    }

    public Optional<Reason> proposeAs(String sched, FromSched.Start start) {
        return run(new StartJobs(sched, List.of(start), node -> true)).stream()
                .map(ToSched.RefusedStart::reason)
                .findFirst();
    }

    public long submitAndStart(String resources, String attributes, String... nodes) {
        long job = submit(ALICE, resources, attributes);
        assertThat(propose(job, nodes)).isEmpty();
        return job;
    }

    public FromMom.Ended endReport(long job, FromMom.EndCause cause, int status) {
        return new FromMom.Ended(job(job).runId(), cause, status, ResourceUsage.NONE, now, null);
    }

    public boolean endRun(long job, FromMom.EndCause cause, int status) {
        String node = job(job).activeRun().orElseThrow().placement().firstMom();
        return run(transaction -> RunCompletion.applyEndReport(transaction, node, endReport(job, cause, status)));
    }

    public List<ErrorCode> control(AuthenticatedCaller caller, JobControl.Operation operation, long id) {
        Map<Long, Job> known = store.job(id).map(job -> Map.of(id, job)).orElse(Map.of());
        return run(new JobControl(caller, operation, List.of(id), known)).stream()
                .map(problemDetails -> problemDetails.toRefusal().code())
                .toList();
    }

    public void delete(long job) {
        assertThat(control(ALICE, new JobControl.Delete(false, false), job)).isEmpty();
    }

    public Job job(long id) {
        return store.job(id).orElseThrow();
    }

    public char state(long id) {
        return view().stateLetterOf(job(id));
    }

    public JobOutcome outcome(long id) {
        return ((JobState.Finished) job(id).state()).outcome();
    }

    /** Runs an action that must be refused, and returns the refusal. */
    public static Refusal refusal(Runnable action) {
        return assertThrows(Refusal.class, action::run);
    }

    private static AttributeEdit edit(String word) {
        Matcher parts = Pattern.compile("(.*?)([-+]?)=(.*)").matcher(word);
        if (!parts.matches()) {
            return AttributeEdit.unset(word);
        }
        AttributeEdit.Op op = parts.group(2).isEmpty()
                ? AttributeEdit.Op.SET
                : parts.group(2).equals("+") ? AttributeEdit.Op.ADD : AttributeEdit.Op.SUBTRACT;
        return new AttributeEdit(parts.group(1), op, parts.group(3));
    }
}
