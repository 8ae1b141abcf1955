package org.partita.commands.qselect;

import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.commands.query.Inventory;
import org.partita.commands.query.JobFilter;
import org.partita.commands.query.JobReader;
import org.partita.commands.query.Owners;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** Prints the ids of the jobs that pass every test. */
public final class Qselect implements Command {
    private static final Option START_AFTER =
            Option.valued("-a", "[OP]TIME", "By the time before which they may not start");
    private static final Option ACCOUNT = Option.valued("-A", "ACCOUNT", "By account");
    private static final Option CHECKPOINT = Option.valued("-c", "[OP]n|u", "By Checkpoint");
    private static final Option HOLDS =
            Option.valued("-h", "HOLDS", "With exactly these holds: n, or some of u, o and s");
    private static final Option FINISHED = Option.flag("-H", "Only finished jobs");
    private static final Option ARRAYS = Option.flag("-J", "Only job arrays");
    private static final Option RESOURCES =
            Option.valued("-l", "TESTS", "By what they ask for, as in ncpus.gt.4,mem.le.8gb");
    private static final Option NAME = Option.valued("-N", "NAME", "By name");
    private static final Option PRIORITY = Option.valued("-p", "[OP]NUMBER", "By priority");
    private static final Option PROJECT = Option.valued("-P", "PROJECT", "By project");
    private static final Option QUEUE = Option.valued("-q", "DESTINATION", "In this queue");
    private static final Option RERUNNABLE = Option.valued("-r", "y|n", "By whether they may be started again");
    private static final Option STATES = Option.valued("-s", "STATES", "In one of these states, such as QH");
    private static final Option TIME = Option.valued(
            "-t",
            "LETTER[OP]TIME",
            "By a time: a (as -a), c (submitted), e (eligible), g (eligible_time, a duration), m (changed), q (queued), s (started), t (estimated start)");
    private static final Option NO_ARRAYS = Option.flag("-T", "Only jobs and subjobs, and no job arrays");
    private static final Option USERS = Option.valued("-u", "USERS", "By owner: user[@host],...");
    private static final Option HISTORY = Option.flag("-x", "Include finished jobs");
    private static final Option ENDED_SUBJOBS = Option.flag("-X", "Only the finished subjobs of unfinished arrays");
    private static final Syntax SYNTAX = new Syntax(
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

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Arguments arguments = call.arguments();
        if (!arguments.operands().isEmpty()) {
            throw new UsageError("unexpected operand " + arguments.operands().get(0));
        }

        JobFilter filter = new JobFilter(
                Owners.parse(arguments.all(USERS)),
                states(arguments),
                arguments.has(HISTORY) || arguments.has(FINISHED),
                arguments.has(NO_ARRAYS) || arguments.has(ENDED_SUBJOBS));
        Criteria criteria = criteria(call);
        JobReader.Sink sink = job -> {
            if (criteria.test(job)) {
                call.out().line(job.name());
            }
        };
        try {
            String queue = Destination.parse(arguments.last(QUEUE).orElse("")).nameOn(call.server());
            if (arguments.has(STATES) && !arguments.has(ARRAYS) && !filter.subjobs()) {
                TorqueArrays.select(call.server(), queue, filter, criteria.needs(), sink);
            } else {
                new JobReader(call.server(), criteria.needs(), sink).inQueue(queue, filter);
            }
        } catch (Refusal refusal) {
            throw refusal.code() == ErrorCode.UNKNOWN_QUEUE ? refusal.about("destination") : refusal;
        }
        return Next.DONE;
    }

    private static String states(Arguments arguments) {
        if (!arguments.all(STATES).stream().allMatch(letters -> letters.matches("(?i)[BEFHMQRSTUWX]+"))) {
            throw new UsageError("illegal -s value");
        }
        String states = String.join("", arguments.all(STATES)).toUpperCase(Locale.ROOT);
        return states.isEmpty() && arguments.has(FINISHED) ? "F" : states;
    }

    private static Criteria criteria(Call call) {
        Criteria criteria = new Criteria(ZonedDateTime.now(call.invocation().clock()));
        Catalog catalog = new Catalog(call.arguments().has(RESOURCES) ? customResources(call) : List.of());
        Map<Option, Consumer<String>> tests = Map.ofEntries(
                Map.entry(START_AFTER, value -> criteria.time("a" + value)),
                Map.entry(ACCOUNT, value -> criteria.equal(JobAttributes.ACCOUNT, value)),
                Map.entry(CHECKPOINT, criteria::checkpoint),
                Map.entry(HOLDS, criteria::holds),
                Map.entry(FINISHED, flag -> criteria.equal(JobAttributes.STATE, "F")),
                Map.entry(ENDED_SUBJOBS, flag -> criteria.equal(JobAttributes.STATE, "X")),
                Map.entry(ARRAYS, flag -> criteria.arrays(true)),
                Map.entry(RESOURCES, value -> criteria.resources(value, catalog)),
                Map.entry(NAME, value -> criteria.equal(JobAttributes.NAME, value)),
                Map.entry(PRIORITY, criteria::priority),
                Map.entry(PROJECT, value -> criteria.equal(JobAttributes.PROJECT, value)),
                Map.entry(RERUNNABLE, criteria::rerunnable),
                Map.entry(TIME, criteria::time),
                Map.entry(NO_ARRAYS, flag -> criteria.arrays(false)));
        for (Arguments.Given given : call.arguments().options()) {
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

    private static List<ResourceDef> customResources(Call call) {
        return Inventory.of(call.server(), Kind.RESOURCE).objects().stream()
                .map(resource -> new ResourceDef(
                        resource.name(),
                        CustomResource.TYPE.parse(
                                resource.text(CustomResource.TYPE).orElseThrow()),
                        ""))
                .toList();
    }
}
