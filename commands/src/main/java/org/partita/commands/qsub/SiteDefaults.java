package org.partita.commands.qsub;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.qsub.Draft;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.qsub.Words;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/**
 * The server's default_qsub_arguments. To save most sites a round trip, qsub first sends its job without them, and a
 * server that has any answers with them instead of taking it.
 */
final class SiteDefaults {
    private final Call call;
    private final List<String> warnings;
    private Progress progress;
    private boolean applied;

    SiteDefaults(Call call, Progress progress, List<String> warnings) {
        this.warnings = new ArrayList<>(warnings);
        this.call = call;
        this.progress = progress;
    }

    /** With the defaults, once they are known. */
    Progress progress() {
        return progress;
    }

    /** About the job's own options, and the defaults once they are known. */
    List<String> warnings() {
        return warnings;
    }

    <T> T post(String path, Function<Request, T> sending) {
        Request request = Request.post(path, requireNonNull(progress.submission()));
        try {
            return sending.apply(applied ? request : request.withHeader(Api.DEFAULTS_HEADER, "wanted"));
        } catch (Refusal refusal) {
            if (applied || refusal.code() != ErrorCode.HAS_DEFAULTS) {
                throw refusal;
            }
            Draft defaults = read(requireNonNull(refusal.hint()));
            warnings.addAll(defaults.warnings());
            progress = new Desk(call).fill(progress, defaults);
            applied = true;
            return post(path, sending);
        }
    }

    private Draft read(String arguments) {
        Draft draft = new Draft(new Desk(call));
        try {
            Arguments parsed = QsubOptions.SYNTAX.parse(Words.split(arguments));
            if (!parsed.operands().isEmpty()
                    || Stream.of(QsubOptions.PREFIX, Syntax.HELP, Syntax.VERSION)
                            .anyMatch(parsed::has)) {
                throw new UsageError("it may hold only what a directive may");
            }
            parsed.options().forEach(given -> QsubOptions.apply(given, draft));
            if (draft.isInteractive()) {
                throw new UsageError("not every job has a terminal for -I");
            }
        } catch (UsageError | Failure | Refusal e) {
            throw new Failure(1, "the server's default_qsub_arguments is wrong: " + e.getMessage());
        }
        return draft;
    }
}
