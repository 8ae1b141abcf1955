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
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The options of qsub, on the command line and in directives. Each option is one entry in the list of handlers. */
public final class QsubOptions {
    public static final Option PREFIX =
            Option.withValue("-C", "prefix", "What marks a directive, instead of #PBS; '' reads none");

    public static final Option DRY_RUN =
            Option.flag("--dry-run", "Submit nothing, and say when the job would start and why");

    /** The values of -c that have no effect. */
    public static final String CHECKPOINT_INTERVALS = "s|[cw](=\\d+)?";

    /** An option and its effect on a draft. The attribute is present if setting it is all that the option does. */
    private record OptionHandler(
            Option option, @Nullable Attribute<?> attribute, BiConsumer<SubmissionDraft, String> effect) {
        OptionHandler(Option option, BiConsumer<SubmissionDraft, String> effect) {
            this(option, null, effect);
        }

        OptionHandler forAttribute(Attribute<?> attribute) {
            return new OptionHandler(option, attribute, effect);
        }
    }

    private static final List<OptionHandler> HANDLERS = List.of(
            valueOption(
                            "-a",
                            "date_time",
                            "Do not start before [[[[CC]YY]MM]DD]hhmm[.SS]",
                            SubmissionDraft::setStartAfter)
                    .forAttribute(JobAttributes.START_AFTER),
            attributeOption("-A", "account", JobAttributes.ACCOUNT),
            valueOption("-c", "n|u", JobAttributes.CHECKPOINT.help(), ExtraAttributesOption::checkpoint)
                    .forAttribute(JobAttributes.CHECKPOINT),
            // The qsub command reads this option itself, before any directive.
            new OptionHandler(PREFIX, (draft, prefix) -> {}),
            valueOption(
                    "-d",
                    "path",
                    "The directory that it starts in, instead of the home",
                    TorqueOptions::startDirectory),
            pathOption("-e", JobAttributes.ERROR_PATH),
            flagOption("-f", "Submit in the foreground, as qsub always does", draft -> {}),
            valueOption("-F", "arguments", "Arguments for the script, quoted as for a shell", TorqueOptions::arguments),
            new OptionHandler(new Option("-G", null, null), (draft, none) -> {
                throw new CommandFailure(2, "-G is for graphical jobs on Windows");
            }),
            flagOption("-h", "Submit the job with a user hold", draft -> draft.set(JobAttributes.HOLDS, "u")),
            flagOption(
                    "-I",
                    "Run a shell, or the command, on this terminal",
                    draft -> draft.set(JobAttributes.INTERACTIVE, "true")),
            attributeOption("-j", "oe|eo|n", JobAttributes.JOIN),
            valueOption(
                            "-J",
                            "indices[%N]",
                            "An array: X-Y[:STEP], a list, or failed:ID for the failed indices of another; at most N run at once",
                            ArrayOption::apply)
                    .forAttribute(JobAttributes.ARRAY_INDICES),
            attributeOption("-k", "keep", JobAttributes.KEEP),
            valueOption(
                    "-l",
                    "name=value,...",
                    "Resources, such as select=2:ncpus=4,walltime=1:00:00",
                    SubmissionDraft::requestResources),
            attributeOption("-m", "n|abej", JobAttributes.MAIL_POINTS),
            attributeOption("-M", "user,...", JobAttributes.MAIL_USERS),
            valueOption("-N", "name", "The job's name, instead of the script's", QsubOptions::setJobName)
                    .forAttribute(JobAttributes.NAME),
            pathOption("-o", JobAttributes.OUTPUT_PATH),
            attributeOption("-p", "priority", JobAttributes.PRIORITY),
            attributeOption("-P", "project", JobAttributes.PROJECT),
            valueOption(
                            "-q",
                            "queue[@server]",
                            "The queue, instead of the server's default",
                            SubmissionDraft::setDestination)
                    .forAttribute(JobAttributes.QUEUE),
            attributeOption("-r", "y|n", JobAttributes.RERUNNABLE),
            attributeOption("-R", "o|e|oe", JobAttributes.REMOVE_FILES),
            attributeOption("-S", "path", JobAttributes.SHELL),
            valueOption(
                            "-t",
                            "indices[%N]",
                            "An array, as with -J; the paths of -o and -e get -INDEX added",
                            TorqueOptions::array)
                    .forAttribute(JobAttributes.ARRAY_INDICES),
            attributeOption("-u", "user_list", JobAttributes.USER_LIST),
            valueOption(
                    "-v",
                    "name[=value],...",
                    "Variables for the job; a name alone takes its value here",
                    SubmissionDraft::exportVariables),
            flagOption("-V", "Give the job this whole environment", draft -> draft.exportsAll = true),
            valueOption(
                    "-w",
                    "path",
                    "Its PBS_O_WORKDIR, where it also starts unless -d is given",
                    TorqueOptions::workDirectory),
            valueOption(
                    "-W",
                    "name=value,...",
                    "Other attributes, such as depend; with block=true, qsub waits for the job",
                    ExtraAttributesOption::apply),
            flagOption("-z", "Do not print the job's id", draft -> draft.quiet = true),
            // The qsub command removes this option from the command line, so it gets here only as a directive.
            new OptionHandler(DRY_RUN, (draft, none) -> {
                throw new CommandFailure(2, "--dry-run belongs on the command line");
            }),
            new OptionHandler(new Option("-X", null, null), (draft, none) -> {
                throw CommandFailure.unsupported("-X, forwarding of X11,");
            }));

    private static final Map<Option, OptionHandler> BY_OPTION =
            HANDLERS.stream().collect(Collectors.toMap(OptionHandler::option, handler -> handler));

    public static final CommandSyntax SYNTAX = new CommandSyntax(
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
        return HANDLERS.stream().map(OptionHandler::option).toList();
    }

    public static void apply(Arguments.OptionValue optionValue, SubmissionDraft draft) {
        OptionHandler handler = requireNonNull(BY_OPTION.get(optionValue.option()));
        if (handler.attribute() != null
                && draft.isOverridden(handler.attribute().name())) {
            return;
        }
        try {
            handler.effect().accept(draft, optionValue.value());
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.BAD_VALUE) {
                throw refusal;
            }
            throw new UsageError("illegal " + optionValue.option().name() + " value (" + refusal.hint() + ")");
        }
    }

    private static void setJobName(SubmissionDraft draft, String name) {
        if (name.length() > JobAttributes.MAX_NAME_LENGTH) {
            throw new CommandFailure(2, "Job name is too long ");
        }
        // PSI/J writes -N="name".
        draft.set(JobAttributes.NAME, name.startsWith("=") ? name.substring(1) : name);
    }

    private static OptionHandler valueOption(
            String name, String label, String help, BiConsumer<SubmissionDraft, String> effect) {
        return new OptionHandler(Option.withValue(name, label, help), effect);
    }

    private static OptionHandler flagOption(String name, String help, Consumer<SubmissionDraft> effect) {
        return new OptionHandler(Option.flag(name, help), (draft, none) -> effect.accept(draft));
    }

    private static OptionHandler attributeOption(String name, String label, Attribute<?> attribute) {
        return valueOption(name, label, attribute.help(), (draft, text) -> draft.set(attribute, text))
                .forAttribute(attribute);
    }

    private static OptionHandler pathOption(String name, Attribute<String> attribute) {
        return valueOption(name, "path", attribute.help(), (draft, text) -> draft.setPath(attribute, text))
                .forAttribute(attribute);
    }
}
