package org.partita.commands.qselect;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.ConfigObjectList;
import org.partita.commands.query.JobListReader;
import org.partita.commands.query.JobQueryFilter;
import org.partita.commands.query.OwnerFilter;
import org.partita.commands.query.PbsDestination;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The qselect command, which prints the ids of the jobs that pass every test. */
public final class Qselect extends CliCommand {
    private static final Option START_AFTER =
            Option.withValue("-a", "[OP]TIME", "By the time before which they may not start");
    private static final Option ACCOUNT = Option.withValue("-A", "ACCOUNT", "By account");
    private static final Option CHECKPOINT = Option.withValue("-c", "[OP]n|u", "By Checkpoint");
    private static final Option HOLDS =
            Option.withValue("-h", "HOLDS", "With exactly these holds: n, or some of u, o and s");
    private static final Option FINISHED = Option.flag("-H", "Only finished jobs");
    private static final Option ARRAYS = Option.flag("-J", "Only job arrays");
    private static final Option RESOURCES =
            Option.withValue("-l", "TESTS", "By what they ask for, as in ncpus.gt.4,mem.le.8gb");
    private static final Option NAME = Option.withValue("-N", "NAME", "By name");
    private static final Option PRIORITY = Option.withValue("-p", "[OP]NUMBER", "By priority");
    private static final Option PROJECT = Option.withValue("-P", "PROJECT", "By project");
    private static final Option QUEUE = Option.withValue("-q", "DESTINATION", "In this queue");
    private static final Option RERUNNABLE = Option.withValue("-r", "y|n", "By whether they may be started again");
    private static final Option STATES = Option.withValue("-s", "STATES", "In one of these states, such as QH");
    private static final Option TIME = Option.withValue(
            "-t",
            "LETTER[OP]TIME",
            "By a time: a (as -a), c (submitted), e (eligible), g (eligible_time, a duration), m (changed), q (queued), s (started), t (estimated start)");
    private static final Option NO_ARRAYS = Option.flag("-T", "Only jobs and subjobs, and no job arrays");
    private static final Option USERS = Option.withValue("-u", "USERS", "By owner: user[@host],...");
    private static final Option HISTORY = Option.flag("-x", "Include finished jobs");
    private static final Option ENDED_SUBJOBS = Option.flag("-X", "Only the finished subjobs of unfinished arrays");

    public Qselect() {
        super(
                "qselect",
                """
                Prints the ids of the jobs that pass every test. OP is .eq., .ne., .ge., .gt., .le. or .lt.,
                and TIME is [[[[CC]YY]MM]DD]hhmm[.SS].""",
                """
                usage: qselect [-a [op]time] [-A account] [-c [op]n|u] [-h holds] [-H] [-J] [-l tests] [-N name]
                \t[-p [op]priority] [-P project] [-q destination] [-r y|n] [-s states]
                \t[-t letter[op]time] [-T] [-u users] [-x] [-X]
                       qselect --version
                """,
                List.of(
                        START_AFTER,
                        ACCOUNT,
                        CHECKPOINT,
                        HOLDS,
                        FINISHED,
                        ARRAYS,
                        RESOURCES,
                        NAME,
                        PRIORITY,
                        PROJECT,
                        QUEUE,
                        RERUNNABLE,
                        STATES,
                        TIME,
                        NO_ARRAYS,
                        USERS,
                        HISTORY,
                        ENDED_SUBJOBS));
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments arguments = context.arguments();
        if (!arguments.operands().isEmpty()) {
            throw new UsageError("unexpected operand " + arguments.operands().get(0));
        }

        JobQueryFilter filter = new JobQueryFilter(
                OwnerFilter.parse(arguments.all(USERS)),
                states(arguments),
                arguments.has(HISTORY) || arguments.has(FINISHED),
                arguments.has(NO_ARRAYS) || arguments.has(ENDED_SUBJOBS));
        SelectionCriteria criteria = criteria(context);
        JobListReader.Sink sink = job -> {
            if (criteria.test(job)) {
                context.out().line(job.name());
            }
        };
        try {
            String queue =
                    PbsDestination.parse(arguments.last(QUEUE).orElse("")).nameOnThisServer(context.server());
            if (arguments.has(STATES) && !arguments.has(ARRAYS) && !filter.subjobs()) {
                TorqueArraySelector.select(context.server(), queue, filter, criteria.requiredAttributes(), sink);
            } else {
                new JobListReader(context.server(), criteria.requiredAttributes(), sink).readQueue(queue, filter);
            }
        } catch (Refusal refusal) {
            throw refusal.code() == ErrorCode.UNKNOWN_QUEUE ? refusal.about("destination") : refusal;
        }
        return NextStep.DONE;
    }

    private static String states(Arguments arguments) {
        if (!arguments.all(STATES).stream().allMatch(letters -> letters.matches("(?i)[BEFHMQRSTUWX]+"))) {
            throw new UsageError("illegal -s value");
        }
        String states = String.join("", arguments.all(STATES)).toUpperCase(Locale.ROOT);
        return states.isEmpty() && arguments.has(FINISHED) ? "F" : states;
    }

    private static SelectionCriteria criteria(CommandContext context) {
        SelectionCriteria criteria = new SelectionCriteria(context.now());
        ResourceCatalog catalog =
                new ResourceCatalog(context.arguments().has(RESOURCES) ? customResources(context) : List.of());
        Map<Option, Consumer<String>> tests = Map.ofEntries(
                Map.entry(START_AFTER, value -> criteria.matchTime("a" + value)),
                Map.entry(ACCOUNT, value -> criteria.matchEqual(JobAttributes.ACCOUNT, value)),
                Map.entry(CHECKPOINT, criteria::matchCheckpoint),
                Map.entry(HOLDS, criteria::matchHolds),
                Map.entry(FINISHED, flag -> criteria.matchEqual(JobAttributes.STATE, "F")),
                Map.entry(ENDED_SUBJOBS, flag -> criteria.matchEqual(JobAttributes.STATE, "X")),
                Map.entry(ARRAYS, flag -> criteria.matchArrays(true)),
                Map.entry(RESOURCES, value -> criteria.matchResources(value, catalog)),
                Map.entry(NAME, value -> criteria.matchEqual(JobAttributes.NAME, value)),
                Map.entry(PRIORITY, criteria::matchPriority),
                Map.entry(PROJECT, value -> criteria.matchEqual(JobAttributes.PROJECT, value)),
                Map.entry(RERUNNABLE, criteria::matchRerunnable),
                Map.entry(TIME, criteria::matchTime),
                Map.entry(NO_ARRAYS, flag -> criteria.matchArrays(false)));
        for (Arguments.OptionValue given : context.arguments().options()) {
            try {
                Optional.ofNullable(tests.get(given.option())).ifPresent(test -> test.accept(given.value()));
            } catch (Refusal refusal) {
                throw refusal.code() == ErrorCode.BAD_VALUE
                        ? new UsageError("illegal " + given.option().name() + " value (" + refusal.hint() + ")")
                        : refusal;
            }
        }
        return criteria;
    }

    private static List<ResourceDef> customResources(CommandContext context) {
        return ConfigObjectList.fetch(context.server(), ObjectKind.RESOURCE).objects().stream()
                .map(resource -> new ResourceDef(
                        resource.name(),
                        CustomResource.TYPE.parse(
                                resource.text(CustomResource.TYPE).orElseThrow()),
                        ""))
                .toList();
    }
}
