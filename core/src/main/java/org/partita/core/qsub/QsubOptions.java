package org.partita.core.qsub;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobAttributes;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qsub's options, on the command line and in directives. Each is one line of the list. */
public final class QsubOptions {
    public static final Option PREFIX =
            Option.valued("-C", "prefix", "What marks a directive, instead of #PBS; '' reads none");

    public static final Option DRY_RUN =
            Option.flag("--dry-run", "Submit nothing, and say when the job would start and why");

    /** The values of -c that have no effect. */
    public static final String CHECKPOINT_INTERVALS = "s|[cw](=\\d+)?";

    /** An option, with the attribute that it gives if that is all that it does. */
    private record Rule(Option option, @Nullable Attribute<?> gives, BiConsumer<Draft, String> effect) {
        Rule(Option option, BiConsumer<Draft, String> effect) {
            this(option, null, effect);
        }

        Rule giving(Attribute<?> attribute) {
            return new Rule(option, attribute, effect);
        }
    }

    private static final List<Rule> RULES = List.of(
            valued("-a", "date_time", "Do not start before [[[[CC]YY]MM]DD]hhmm[.SS]", Draft::startAfter)
                    .giving(JobAttributes.START_AFTER),
            sets("-A", "account", JobAttributes.ACCOUNT),
            valued("-c", "n|u", JobAttributes.CHECKPOINT.help(), OtherAttributes::checkpoint)
                    .giving(JobAttributes.CHECKPOINT),
            // Qsub reads it, before any directive.
            new Rule(PREFIX, (draft, prefix) -> {}),
            valued("-d", "path", "The directory that it starts in, instead of the home", TorqueOptions::startDirectory),
            path("-e", JobAttributes.ERROR_PATH),
            flag("-f", "Submit in the foreground, as qsub always does", draft -> {}),
            valued("-F", "arguments", "Arguments for the script, quoted as for a shell", TorqueOptions::arguments),
            new Rule(new Option("-G", null, null), (draft, none) -> {
                throw new Failure(2, "-G is for graphical jobs on Windows");
            }),
            flag("-h", "Submit the job with a user hold", draft -> draft.set(JobAttributes.HOLDS, "u")),
            flag(
                    "-I",
                    "Run a shell, or the command, on this terminal",
                    draft -> draft.set(JobAttributes.INTERACTIVE, "true")),
            sets("-j", "oe|eo|n", JobAttributes.JOIN),
            valued(
                            "-J",
                            "indices[%N]",
                            "An array: X-Y[:STEP], a list, or failed:ID for the failed indices of another; at most N run at once",
                            ArrayOption::apply)
                    .giving(JobAttributes.ARRAY_INDICES),
            sets("-k", "keep", JobAttributes.KEEP),
            valued("-l", "name=value,...", "Resources, such as select=2:ncpus=4,walltime=1:00:00", Draft::request),
            sets("-m", "n|abej", JobAttributes.MAIL_POINTS),
            sets("-M", "user,...", JobAttributes.MAIL_USERS),
            valued("-N", "name", "The job's name, instead of the script's", QsubOptions::name)
                    .giving(JobAttributes.NAME),
            path("-o", JobAttributes.OUTPUT_PATH),
            sets("-p", "priority", JobAttributes.PRIORITY),
            sets("-P", "project", JobAttributes.PROJECT),
            valued("-q", "queue[@server]", "The queue, instead of the server's default", Draft::destination)
                    .giving(JobAttributes.QUEUE),
            sets("-r", "y|n", JobAttributes.RERUNNABLE),
            sets("-R", "o|e|oe", JobAttributes.REMOVE_FILES),
            sets("-S", "path", JobAttributes.SHELL),
            valued(
                            "-t",
                            "indices[%N]",
                            "An array, as with -J; the paths of -o and -e get -INDEX added",
                            TorqueOptions::array)
                    .giving(JobAttributes.ARRAY_INDICES),
            sets("-u", "user_list", JobAttributes.USER_LIST),
            valued("-v", "name[=value],...", "Variables for the job; a name alone takes its value here", Draft::export),
            flag("-V", "Give the job this whole environment", draft -> draft.exportsAll = true),
            valued(
                    "-w",
                    "path",
                    "Its PBS_O_WORKDIR, where it also starts unless -d is given",
                    TorqueOptions::workDirectory),
            valued(
                    "-W",
                    "name=value,...",
                    "Other attributes, such as depend; with block=true, qsub waits for the job",
                    OtherAttributes::apply),
            flag("-z", "Do not print the job's id", draft -> draft.quiet = true),
            // Qsub takes it off the command line, so it gets here only as a directive.
            new Rule(DRY_RUN, (draft, none) -> {
                throw new Failure(2, "--dry-run belongs on the command line");
            }),
            new Rule(new Option("-X", null, null), (draft, none) -> {
                throw Failure.unsupported("-X, forwarding of X11,");
            }));

    private static final Map<Option, Rule> BY_OPTION =
            RULES.stream().collect(Collectors.toMap(Rule::option, rule -> rule));

    public static final Syntax SYNTAX = new Syntax(
            "qsub",
            "Submits a job and prints its id. With no script, it reads one from standard input. Options can also\n"
                    + "be #PBS lines at the top of the script. Those that are not listed below are refused.",
            """
            usage: qsub [-a date_time] [-A account_string] [-c interval]
            \t[-C directive_prefix] [-e path] [-f ] [-h ] [-I [-X]] [-j oe|eo] [-J X-Y[:Z]]
            \t[-k keep] [-l resource_list] [-m mail_options] [-M user_list]
            \t[-N jobname] [-o path] [-p priority] [-P project] [-q queue] [-r y|n]
            \t[-R o|e|oe] [-S path] [-u user_list] [-W otherattributes=value...]
            \t[-v variable_list] [-V ] [-z] [script | -- command [arg1 ...]]
                   qsub --version
            """,
            options());

    private QsubOptions() {}

    public static List<Option> options() {
        return RULES.stream().map(Rule::option).toList();
    }

    public static void apply(Arguments.Given given, Draft draft) {
        Rule rule = requireNonNull(BY_OPTION.get(given.option()));
        if (rule.gives() != null && draft.isReplaced(rule.gives().name())) {
            return;
        }
        try {
            rule.effect().accept(draft, given.value());
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.BAD_VALUE) {
                throw refusal;
            }
            throw new UsageError("illegal " + given.option().name() + " value (" + refusal.hint() + ")");
        }
    }

    private static void name(Draft draft, String name) {
        if (name.length() > JobAttributes.LONGEST_NAME) {
            throw new Failure(2, "Job name is too long ");
        }
        // PSI/J writes -N="name".
        draft.set(JobAttributes.NAME, name.startsWith("=") ? name.substring(1) : name);
    }

    private static Rule valued(String name, String label, String help, BiConsumer<Draft, String> effect) {
        return new Rule(Option.valued(name, label, help), effect);
    }

    private static Rule flag(String name, String help, Consumer<Draft> effect) {
        return new Rule(Option.flag(name, help), (draft, none) -> effect.accept(draft));
    }

    private static Rule sets(String name, String label, Attribute<?> attribute) {
        return valued(name, label, attribute.help(), (draft, text) -> draft.set(attribute, text))
                .giving(attribute);
    }

    private static Rule path(String name, Attribute<String> attribute) {
        return valued(name, "path", attribute.help(), (draft, text) -> draft.setPath(attribute, text))
                .giving(attribute);
    }
}
