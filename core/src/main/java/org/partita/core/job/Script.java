package org.partita.core.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A job script's bytes, which need not be text. It is base64 in JSON. */
public final class Script {
    public static final Script NONE = new Script(new byte[0]);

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
