package org.partita.server.machine.job;

import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** Starts a job on the nodes that an operator names, however busy they are. "-" resumes a suspended job where it is. */
public record RunOn(String execVnode) implements JobControl.OnJob {
    private static final Pattern CHUNK = Pattern.compile("\\s*+\\(?+([^():+\\s]++)(:[^()+]++)?+\\)?+\\s*+");

    @Override
    public boolean takesSubjobs() {
        return true;
    }

    @Override
    public void apply(Step step, Caller caller, Job job) {
        JobControl.require(step.role(caller), Role.OPERATOR);
        if (execVnode.equals("-")) {
            if (job.state().letter() != 'S') {
                throw ErrorCode.BAD_STATE.because("only a suspended job has nodes already");
            }
            Run resumed = job.activeRun().orElseThrow().resumed(step.now());
            step.put(
                    job.in(new JobState.Running(resumed), step.now()).withComment(null), Action.RESUMED, caller.text());
            return;
        }
        RunNow.requireQueued(step.state(), job);
        List<MatchResult> chunks = chunks();
        List<String> named = chunks.stream()
                .map(chunk -> step.state()
                        .nodeCalled(chunk.group(1))
                        .orElseThrow(
                                () -> ErrorCode.UNKNOWN_NODE.about(chunk.group().strip()))
                        .name())
                .toList();
        Job sized = chunks.stream().allMatch(chunk -> chunk.group(2) == null) ? job : reshaped(step, job, chunks);
        int count = sized.request().select().chunkCount();
        if (chunks.size() > count) {
            throw ErrorCode.BAD_VALUE.because("there are more nodes than the job has chunks");
        }
        List<String> nodes = IntStream.range(0, count)
                .mapToObj(i -> named.get(i % named.size()))
                .toList();
        Request request = sized.request();
        Long walltime = request.shrinksToFit()
                ? Long.valueOf(request.seconds(BuiltIn.MAX_WALLTIME)
                        .orElse(request.resources().amount(BuiltIn.MIN_WALLTIME)))
                : null;
        RunNow.put(step, caller, RunNow.started(step, sized, nodes, walltime, StartCheck.Rigour.BY_HAND));
    }

    private List<MatchResult> chunks() {
        Limit.VALUE_LENGTH.check(execVnode.length());
        return Stream.of(execVnode.split("\\+", -1))
                .map(text -> {
                    Matcher chunk = CHUNK.matcher(text);
                    if (!chunk.matches() || text.contains("(") != text.contains(")")) {
                        throw ErrorCode.BAD_VALUE.because(
                                "expected (node[:resource=value...])[+...], with one node in each chunk");
                    }
                    return chunk.toMatchResult();
                })
                .toList();
    }

    private static Job reshaped(Step step, Job job, List<MatchResult> chunks) {
        String select = chunks.stream()
                .map(chunk -> "1" + Objects.requireNonNullElse(chunk.group(2), ""))
                .collect(Collectors.joining("+"));
        Resources changes = Resources.NONE.with(BuiltIn.SELECT, new Text(select));
        return job.withRequest(new Resizing(step.state(), job, changes).request(Role.OPERATOR, step.now()));
    }
}
