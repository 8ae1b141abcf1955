package org.partita.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A job script's bytes, which need not be text. It is base64 in JSON. */
public final class Script {
    public static final Script NONE = new Script(new byte[0]);

    private static final String UTF_8_BOM = "\u00ef\u00bb\u00bf";

    private final byte[] bytes;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Script(byte[] bytes) {
        this.bytes = bytes.clone();
    }

    public static Script of(String text) {
        return new Script(text.getBytes(UTF_8));
    }

    @JsonValue
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns the script without the carriage returns and the byte-order mark that a Windows editor adds. */
    public Script withUnixLineEndings() {
        // In this character set, each character is one byte.
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        // A NUL indicates a binary or an embedded archive, in which any byte may matter.
        if (text.indexOf('\0') >= 0) {
            return this;
        }
        String lineEnd = text.indexOf('\n') < 0 ? "\r" : "\r\n";
        return new Script(text.substring(text.startsWith(UTF_8_BOM) ? UTF_8_BOM.length() : 0)
                .replace(lineEnd, "\n")
                .getBytes(StandardCharsets.ISO_8859_1));
    }

    public int size() {
        return bytes.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Script script && Arrays.equals(bytes, script.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return "Script[" + bytes.length + " bytes]";
    }
}
