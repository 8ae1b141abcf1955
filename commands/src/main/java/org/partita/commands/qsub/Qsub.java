package org.partita.commands.qsub;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.why.JobExplanationPrinter;
import org.partita.core.api.Api;
import org.partita.core.api.JobExplanation;
import org.partita.core.error.InputLimit;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.StartVariables;
import org.partita.core.json.Json;
import org.partita.core.qsub.JobScript;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.qsub.ScriptDirectives;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.UsageError;

/** The qsub command, which submits a job. */
public final class Qsub extends CliCommand {
    private static final Pattern ILLEGAL_NAME_CHARACTER = Pattern.compile("[^" + JobAttributes.NAME_CHARACTERS + "]");

    public Qsub() {
        super(QsubOptions.SYNTAX);
    }

    @Override
    public NextStep run(CommandContext context) {
        SubmissionDraft draft = new SubmissionDraft(new SubmitEnvironment(context));
        if (context.arguments().has(QsubOptions.DRY_RUN)) {
            DefaultQsubArguments job = new DefaultQsubArguments(context, prepare(context, draft), draft.warnings());
            JobExplanationPrinter.print(
                    context, job.post(Api.DRY_RUN, request -> context.server().read(request, JobExplanation.class)));
            job.warnings().forEach(context::warn);
            return NextStep.DONE;
        }
        Optional<byte[]> resumed = context.invocation().restoredCheckpoint();
        if (resumed.isPresent()) {
            return IdempotentSubmitter.resume(context, Json.read(resumed.get(), QsubCheckpoint.class));
        }
        QsubCheckpoint checkpoint = prepare(context, draft);
        if (checkpoint.interactive() && !InteractiveJobSession.hasTerminal(context)) {
            context.writeStderr(
                    "qsub:\tstandard input and output must be a terminal for\n\tinteractive job submission\n");
            return NextStep.exit(1);
        }
        return IdempotentSubmitter.start(context, checkpoint, draft.warnings());
    }

    private static QsubCheckpoint prepare(CommandContext context, SubmissionDraft draft) {
        Arguments line = context.arguments();
        if (line.beforeDashes().size() > (line.afterDashes().isPresent() ? 0 : 1)
                || line.afterDashes().filter(List::isEmpty).isPresent()) {
            throw new UsageError();
        }
        // The options are checked first, so that a mistake is reported before the user types a script.
        SubmitEnvironment environment = new SubmitEnvironment(context);
        line.options().stream()
                .filter(given -> !given.option().equals(QsubOptions.DRY_RUN))
                .forEach(given -> QsubOptions.apply(given, draft));
        if (line.afterDashes().isPresent()) {
            if (draft.variables().containsKey(StartVariables.ARGUMENTS)) {
                throw new UsageError("-F is for a script; a command's arguments follow it");
            }
            return environment.prepareCommandJob(draft, line.afterDashes().get());
        }
        Optional<String> path =
                line.beforeDashes().stream().filter(word -> !word.equals("-")).findFirst();
        if (path.isEmpty() && draft.isInteractive()) {
            return environment.prepareScriptJob(draft, new byte[0]);
        }
        JobScript script = readScript(context, path);
        draft.mergeLowerPrecedence(ScriptDirectives.parse(script, directivePrefix(context), draft));
        if (path.isPresent() && !draft.attributes().containsKey(JobAttributes.NAME.name())) {
            draft.set(JobAttributes.NAME, nameFrom(path.get()));
        }
        return environment.prepareScriptJob(draft, script.bytes());
    }

    private static String directivePrefix(CommandContext context) {
        return context.arguments()
                .last(QsubOptions.PREFIX)
                .orElse(context.invocation()
                        .environment()
                        .getOrDefault("PBS_DPREFIX", ScriptDirectives.DEFAULT_PREFIX));
    }

    private static String nameFrom(String path) {
        String name = ILLEGAL_NAME_CHARACTER
                .matcher(path.substring(path.lastIndexOf('/') + 1))
                .replaceAll("_");
        return name.substring(
                0,
                name.offsetByCodePoints(
                        0, Math.min(name.codePointCount(0, name.length()), JobAttributes.MAX_NAME_LENGTH)));
    }

    /** Reads a file, or else standard input. */
    private static JobScript readScript(CommandContext context, Optional<String> path) {
        Invocation invocation = context.invocation();
        if (path.isEmpty() && invocation.terminal().isStdinTty()) {
            context.writeStderr("Type the job's script, and end it with Ctrl-D.\n");
        }
        int maxBytes = InputLimit.SCRIPT_BYTES.max() + 1;
        try {
            return new JobScript(context.readFileOrStdin(path.orElse("-"), maxBytes));
        } catch (IOException e) {
            boolean isDirectory = path.filter(invocation::isDirectory).isPresent();
            throw new CommandFailure(1, isDirectory ? "script not a file" : "script file:: " + e.getMessage());
        }
    }
}
