package org.partita.server.job.command;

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
import org.partita.core.error.InputLimit;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.rule.StartCheck;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Starts a job for qrun -H on the nodes that an operator names, however busy they are. The value "-" resumes a
 * suspended job on its own nodes.
 */
public record RunJobOnNodes(String execVnode) implements JobControl.CustomOperation {
    private static final Pattern CHUNK = Pattern.compile("\\s*+\\(?+([^():+\\s]++)(:[^()+]++)?+\\)?+\\s*+");

    @Override
    public boolean acceptsSubjobIds() {
        return true;
    }

    @Override
    public void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
        JobControl.requireRole(transaction.roleOf(caller), Role.OPERATOR);
        if (execVnode.equals("-")) {
            if (job.state().letter() != 'S') {
                throw ErrorCode.BAD_STATE.because("only a suspended job has nodes already");
            }
            Run resumed = job.activeRun().orElseThrow().resumed(transaction.now());
            transaction.put(
                    job.withState(new JobState.Running(resumed), transaction.now())
                            .withComment(null),
                    ChangeAction.RESUMED,
                    caller.actor());
            return;
        }
        RunJobNow.requireQueued(transaction.state(), job);
        List<MatchResult> chunks = parseChunks();
        List<String> named = chunks.stream()
                .map(chunk -> transaction
                        .state()
                        .nodeIgnoringCase(chunk.group(1))
                        .orElseThrow(
                                () -> ErrorCode.UNKNOWN_NODE.about(chunk.group().strip()))
                        .name())
                .toList();
        Job sized = chunks.stream().allMatch(chunk -> chunk.group(2) == null)
                ? job
                : withSelectFromChunks(transaction, job, chunks);
        int count = sized.request().select().chunkCount();
        if (chunks.size() > count) {
            throw ErrorCode.BAD_VALUE.because("there are more nodes than the job has chunks");
        }
        List<String> nodes = IntStream.range(0, count)
                .mapToObj(i -> named.get(i % named.size()))
                .toList();
        ResourceRequest request = sized.request();
        Long walltime = request.isShrinkToFit()
                ? Long.valueOf(request.seconds(BuiltInResources.MAX_WALLTIME)
                        .orElse(request.resources().amount(BuiltInResources.MIN_WALLTIME)))
                : null;
        RunJobNow.storeStarted(
                transaction,
                caller,
                RunJobNow.planStart(transaction, sized, nodes, walltime, StartCheck.Strictness.QRUN_ON_NAMED_NODES));
    }

    private List<MatchResult> parseChunks() {
        InputLimit.VALUE_LENGTH.check(execVnode.length());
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

    private static Job withSelectFromChunks(Transaction transaction, Job job, List<MatchResult> chunks) {
        String select = chunks.stream()
                .map(chunk -> "1" + Objects.requireNonNullElse(chunk.group(2), ""))
                .collect(Collectors.joining("+"));
        Resources changes = Resources.NONE.with(BuiltInResources.SELECT, new Text(select));
        return job.withRequest(new ResourceAlteration(transaction.state(), job, changes)
                .alteredRequest(Role.OPERATOR, transaction.now()));
    }
}
