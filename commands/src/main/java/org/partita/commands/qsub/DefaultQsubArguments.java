package org.partita.commands.qsub;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.qsub.ShellWords;
import org.partita.core.qsub.SubmissionDraft;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.UsageError;

/**
 * Applies the server's default_qsub_arguments. To save most sites a round trip, qsub first sends its job without them.
 * A server that has any returns them instead of accepting the job, and qsub sends it again with them applied.
 */
final class DefaultQsubArguments {
    private final CommandContext context;
    private final List<String> warnings;
    private QsubCheckpoint checkpoint;
    private boolean applied;

    DefaultQsubArguments(CommandContext context, QsubCheckpoint checkpoint, List<String> warnings) {
        this.warnings = new ArrayList<>(warnings);
        this.context = context;
        this.checkpoint = checkpoint;
    }

    /** Returns the job's state, which includes the defaults once they are known. */
    QsubCheckpoint checkpoint() {
        return checkpoint;
    }

    /** Returns the warnings about the job's own options, and about the defaults once they are known. */
    List<String> warnings() {
        return warnings;
    }

    <T> T post(String path, Function<ApiRequest, T> sending) {
        ApiRequest request = ApiRequest.post(path, requireNonNull(checkpoint.submission()));
        try {
            return sending.apply(applied ? request : request.withHeader(Api.DEFAULTS_HEADER, "wanted"));
        } catch (Refusal refusal) {
            if (applied || refusal.code() != ErrorCode.HAS_DEFAULTS) {
                throw refusal;
            }
            SubmissionDraft defaults = parseDefaults(requireNonNull(refusal.hint()));
            warnings.addAll(defaults.warnings());
            checkpoint = new SubmitEnvironment(context).applyDefaults(checkpoint, defaults);
            applied = true;
            return post(path, sending);
        }
    }

    private SubmissionDraft parseDefaults(String arguments) {
        SubmissionDraft draft = new SubmissionDraft(new SubmitEnvironment(context));
        try {
            Arguments parsed = QsubOptions.SYNTAX.parse(ShellWords.split(arguments));
            if (!parsed.operands().isEmpty()
                    || Stream.of(QsubOptions.PREFIX, CommandSyntax.HELP, CommandSyntax.VERSION)
                            .anyMatch(parsed::has)) {
                throw new UsageError("it may hold only what a directive may");
            }
            parsed.options().forEach(given -> QsubOptions.apply(given, draft));
            if (draft.isInteractive()) {
                throw new UsageError("not every job has a terminal for -I");
            }
        } catch (UsageError | CommandFailure | Refusal e) {
            throw new CommandFailure(1, "the server's default_qsub_arguments is wrong: " + e.getMessage());
        }
        return draft;
    }
}
