package org.partita.commands.qstat;

import static org.partita.commands.qstat.Options.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Status;
import org.partita.commands.query.Destination;
import org.partita.commands.query.JobFilter;
import org.partita.commands.query.JobReader;
import org.partita.commands.query.Owners;
import org.partita.core.api.Problem;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobRef;
import org.partita.core.syntax.Arguments;

/** Fetches the jobs that the command line names, and hands them to a layout. */
final class JobReport implements JobReader.Sink {
    private final Call call;
    private final Arguments arguments;
    private final JobLayout layout;
    private final JobReader reader;
    private final Predicate<Status> shown;
    private final List<Refusal> refusals = new ArrayList<>();
    private final List<String> pendingIds = new ArrayList<>();
    private boolean begun;

    JobReport(Call call, JobLayout layout) {
        this.call = call;
        this.arguments = call.arguments();
        this.layout = layout;
        this.reader = new JobReader(call.server(), layout.needs(), this);
        String bracket = arguments.has(SUBJOBS) ? ".*\\[\\d.*" : ".*\\[].*";
        this.shown = arguments.has(ARRAYS) ? job -> job.name().matches(bracket) : job -> true;
    }

    /** Returns what was refused, in the order of the operands. */
    List<Refusal> print() {
        JobFilter filter =
                new JobFilter(Owners.parse(arguments.all(USERS)), states(), showsFinished(), arguments.has(SUBJOBS));
        for (String operand : operands()) {
            Optional<JobRef> ref = JobRef.parse(operand);
            if (ref.isPresent() && arguments.has(Options.TREE)) {
                fetchTree(ref.get().text(call.server().serverName()));
            } else if (ref.isPresent()) {
                pendingIds.add(ref.get().text(call.server().serverName()));
            } else {
                fetchPending(filter);
                fetchDestination(operand, filter);
            }
        }
        fetchPending(filter);
        begin(call.server().serverName(), Optional.empty());
        layout.end();
        return refusals;
    }

    @Override
    public void begin(String server, Optional<String> comment) {
        if (!begun) {
            layout.begin(server, comment);
        }
        begun = true;
    }

    @Override
    public void add(Status job) {
        if (shown.test(job)) {
            layout.add(job);
        }
    }

    private List<String> operands() {
        List<String> operands = new ArrayList<>(arguments.ids());
        if (arguments.has(BY_ID)) {
            operands.sort(Comparator.comparingLong(
                    operand -> JobRef.parse(operand).map(JobRef::number).orElse(Long.MAX_VALUE)));
        }
        return operands.isEmpty() ? List.of("@") : operands;
    }

    private boolean showsFinished() {
        return arguments.has(HISTORY) || arguments.has(FINISHED);
    }

    private String states() {
        if (arguments.has(FINISHED)) {
            return "FMX";
        }
        if (arguments.has(IDLE)) {
            return "QHW";
        }
        return arguments.has(RUNNING) ? "RS" : "";
    }

    private void fetchPending(JobFilter filter) {
        reader.withIds(pendingIds, filter).forEach(problem -> refusals.add(worded(problem)));
        pendingIds.clear();
    }

    private void fetchTree(String top) {
        try {
            reader.tree(top, showsFinished());
        } catch (Refusal refusal) {
            refusals.add(worded(Problem.of(refusal, top)));
        }
    }

    private static Refusal worded(Problem problem) {
        Refusal refusal = problem.refusal();
        return refusal.code() == ErrorCode.JOB_FINISHED
                ? new Refusal(
                        refusal.code(),
                        problem.job() + " " + refusal.line() + ", use -x or -H to obtain historical job information",
                        null)
                : refusal.about(String.valueOf(problem.job()));
    }

    private void fetchDestination(String operand, JobFilter filter) {
        // A queue's name starts with a letter. An empty operand is usually a variable that should have held an id.
        if (operand.isEmpty() || Character.isDigit(operand.charAt(0))) {
            refusals.add(ErrorCode.UNKNOWN_JOB.about(operand));
            return;
        }
        try {
            reader.inQueue(Destination.parse(operand).nameOn(call.server()), filter);
        } catch (Refusal refusal) {
            refusals.add(refusal.code() == ErrorCode.UNKNOWN_QUEUE ? refusal.about("destination " + operand) : refusal);
        }
    }
}
