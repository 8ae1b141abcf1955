package org.partita.commands.qsub;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.invocation.Invocation;
import org.partita.commands.why.ExplanationText;
import org.partita.core.api.Api;
import org.partita.core.api.Explanation;
import org.partita.core.error.Limit;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.StartVariables;
import org.partita.core.json.Json;
import org.partita.core.qsub.Directives;
import org.partita.core.qsub.Draft;
import org.partita.core.qsub.JobScript;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qsub. */
public final class Qsub implements Command {

    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^" + JobAttributes.NAME_CHARACTERS + "]");

    @Override
    public Syntax syntax() {
        return QsubOptions.SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Draft draft = new Draft(new Desk(call));
        if (call.arguments().has(QsubOptions.DRY_RUN)) {
            SiteDefaults job = new SiteDefaults(call, prepare(call, draft), draft.warnings());
            ExplanationText.print(
                    call, job.post(Api.DRY_RUN, request -> call.server().read(request, Explanation.class)));
            job.warnings().forEach(call::warn);
            return Next.DONE;
        }
        Optional<byte[]> resumed = call.invocation().resumed();
        if (resumed.isPresent()) {
            return Delivery.resume(call, Json.read(resumed.get(), Progress.class));
        }
        Progress progress = prepare(call, draft);
        if (progress.interactive() && !Interactive.hasTerminal(call)) {
            call.error("qsub:\tstandard input and output must be a terminal for\n\tinteractive job submission\n");
            return Next.exit(1);
        }
        return Delivery.start(call, progress, draft.warnings());
    }

    private static Progress prepare(Call call, Draft draft) {
        Arguments line = call.arguments();
        if (line.beforeDashes().size() > (line.afterDashes().isPresent() ? 0 : 1)
                || line.afterDashes().filter(List::isEmpty).isPresent()) {
            throw new UsageError();
        }
        // A wrong command line is reported before anyone types a script.
        Desk desk = new Desk(call);
        line.options().stream()
                .filter(given -> !given.option().equals(QsubOptions.DRY_RUN))
                .forEach(given -> QsubOptions.apply(given, draft));
        if (line.afterDashes().isPresent()) {
            if (draft.variables().containsKey(StartVariables.ARGUMENTS)) {
                throw new UsageError("-F is for a script; a command's arguments follow it");
            }
            return desk.withCommand(draft, line.afterDashes().get());
        }
        Optional<String> path =
                line.beforeDashes().stream().filter(word -> !word.equals("-")).findFirst();
        if (path.isEmpty() && draft.isInteractive()) {
            return desk.withScript(draft, new byte[0]);
        }
        JobScript script = read(call, path);
        draft.over(Directives.of(script, prefix(call), draft));
        if (path.isPresent() && !draft.attributes().containsKey(JobAttributes.NAME.name())) {
            draft.set(JobAttributes.NAME, nameFrom(path.get()));
        }
        return desk.withScript(draft, script.bytes());
    }

    private static String prefix(Call call) {
        return call.arguments()
                .last(QsubOptions.PREFIX)
                .orElse(call.invocation().environment().getOrDefault("PBS_DPREFIX", Directives.DEFAULT_PREFIX));
    }

    private static String nameFrom(String path) {
        String name =
                NOT_IN_A_NAME.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceAll("_");
        return name.substring(
                0,
                name.offsetByCodePoints(
                        0, Math.min(name.codePointCount(0, name.length()), JobAttributes.LONGEST_NAME)));
    }

    /** Reads a file, or else standard input. */
    private static JobScript read(Call call, Optional<String> path) {
        Invocation invocation = call.invocation();
        if (path.isEmpty() && invocation.terminal().isStdin()) {
            call.error("Type the job's script, and end it with Ctrl-D.\n");
        }
        int most = Limit.SCRIPT_BYTES.most() + 1;
        try {
            return new JobScript(
                    path.isPresent()
                            ? invocation.read(path.get(), most)
                            : invocation.stdin().readNBytes(most));
        } catch (IOException e) {
            boolean isDirectory = path.filter(invocation::isDirectory).isPresent();
            throw new Failure(1, isDirectory ? "script not a file" : "script file:: " + e.getMessage());
        }
    }
}
