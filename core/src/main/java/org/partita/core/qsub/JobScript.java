package org.partita.core.qsub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Iterator;
import java.util.List;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Script;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.value.ByteText;

/**
 * A job script, without the byte-order mark and line ends that a Windows editor adds. Its encoding is otherwise
 * unchanged.
 */
public final class JobScript {
    private static final List<String> UTF_16_MARKS = List.of("\u00ff\u00fe", "\u00fe\u00ff");

    private final byte[] bytes;

    public JobScript(byte[] saved) {
        InputLimit.SCRIPT_BYTES.check(saved.length);
        // In this character set, each character is one byte.
        String text = new String(saved, ISO_8859_1);
        if (UTF_16_MARKS.stream().anyMatch(text::startsWith)) {
            throw new CommandFailure(1, "script is saved as UTF-16, which no shell reads; save it as UTF-8");
        }
        bytes = new Script(saved).withUnixLineEndings().bytes();
    }

    public byte[] bytes() {
        return bytes;
    }

    Iterator<String> lines() {
        return ByteText.decode(bytes).lines().iterator();
    }
}
