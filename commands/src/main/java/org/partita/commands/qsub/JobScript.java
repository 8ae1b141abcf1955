package org.partita.commands.qsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.partita.commands.command.Call;
import org.partita.commands.command.Failure;
import org.partita.commands.invocation.Invocation;
import org.partita.core.error.Limit;
import org.partita.core.job.Script;

/** A job script, freed of what an editor on Windows adds. Its encoding is otherwise left alone. */
final class JobScript {
    private static final List<String> UTF_16_MARKS = List.of("\u00ff\u00fe", "\u00fe\u00ff");

    private final byte[] bytes;

    JobScript(byte[] saved) {
        Limit.SCRIPT_BYTES.check(saved.length);
        // In this character set, each character is one byte.
        String text = new String(saved, ISO_8859_1);
        if (UTF_16_MARKS.stream().anyMatch(text::startsWith)) {
            throw new Failure(1, "script is saved as UTF-16, which no shell reads; save it as UTF-8");
        }
        bytes = new Script(saved).withUnixLines().bytes();
    }

    /** Reads a file, or else standard input. */
    static JobScript read(Call call, Optional<String> path) {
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

    byte[] bytes() {
        return bytes;
    }

    Iterator<String> lines() {
        return new String(bytes, UTF_8).lines().iterator();
    }
}
