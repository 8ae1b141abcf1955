package org.partita.commands.qstat;

import static org.partita.commands.qstat.QstatOptions.*;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.query.JobListReader;
import org.partita.commands.query.JobQueryFilter;
import org.partita.commands.query.OwnerFilter;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.ProblemDetails;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobRef;
import org.partita.core.syntax.Arguments;

/** Fetches the jobs that the command line names, and hands them to a layout. */
final class JobStatusPrinter implements JobListReader.Sink {
    private final CommandContext context;
    private final Arguments arguments;
    private final JobLayout layout;
    private final JobListReader reader;
    private final Predicate<ApiObject> shown;
    private final List<Refusal> refusals = new ArrayList<>();
    private final List<String> pendingIds = new ArrayList<>();
    private boolean begun;

    JobStatusPrinter(CommandContext context, JobLayout layout) {
        this.context = context;
        this.arguments = context.arguments();
        this.layout = layout;
        this.reader = new JobListReader(context.server(), layout.requiredAttributes(), this);
        String bracket = arguments.has(SUBJOBS) ? ".*\\[\\d.*" : ".*\\[].*";
        this.shown = arguments.has(ARRAYS) ? job -> job.name().matches(bracket) : job -> true;
    }

    /** Prints the jobs, and returns the refusals in the order of the operands. */
    List<Refusal> print() {
        JobQueryFilter filter = new JobQueryFilter(
                OwnerFilter.parse(arguments.all(USERS)), states(), showsFinished(), arguments.has(SUBJOBS));
        for (String operand : operands()) {
            Optional<JobRef> ref = JobRef.parse(operand);
            if (ref.isPresent() && arguments.has(QstatOptions.TREE)) {
                fetchTree(ref.get().text(context.server().serverName()));
            } else if (ref.isPresent()) {
                pendingIds.add(ref.get().text(context.server().serverName()));
            } else {
                fetchPending(filter);
                fetchDestination(operand, filter);
            }
        }
        fetchPending(filter);
        begin(context.server().serverName(), Optional.empty());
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
    public void add(ApiObject job) {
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

    private void fetchPending(JobQueryFilter filter) {
        reader.readByIds(pendingIds, filter).forEach(problem -> refusals.add(toRefusal(problem)));
        pendingIds.clear();
    }

    private void fetchTree(String top) {
        try {
            reader.readTree(top, showsFinished());
        } catch (Refusal refusal) {
            refusals.add(toRefusal(ProblemDetails.of(refusal, top)));
        }
    }

    private static Refusal toRefusal(ProblemDetails problem) {
        Refusal refusal = problem.toRefusal();
        return refusal.code() == ErrorCode.JOB_FINISHED
                ? new Refusal(
                        refusal.code(),
                        problem.job() + " " + refusal.line() + ", use -x or -H to obtain historical job information",
                        null)
                : refusal.about(String.valueOf(problem.job()));
    }

    private void fetchDestination(String operand, JobQueryFilter filter) {
        // A queue's name starts with a letter. An empty operand is usually a variable that should have held an id.
        if (operand.isEmpty() || Character.isDigit(operand.charAt(0))) {
            refusals.add(ErrorCode.UNKNOWN_JOB.about(operand));
            return;
        }
        try {
            reader.readQueue(PbsDestination.parse(operand).nameOnThisServer(context.server()), filter);
        } catch (Refusal refusal) {
            refusals.add(refusal.code() == ErrorCode.UNKNOWN_QUEUE ? refusal.about("destination " + operand) : refusal);
        }
    }
}
