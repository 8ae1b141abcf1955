package org.partita.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Converts arbitrary bytes to text and back without loss, because variables, paths and arguments need not be UTF-8.
 * Each byte that is not valid UTF-8 is escaped as a private-use character, U+10FE80 to U+10FEFF, which JSON and
 * PostgreSQL accept like any other.
 */
public final class ByteText {
    /** The escape characters, as a range for a regular expression. */
    public static final String ESCAPE_RANGE = "\\x{10FE80}-\\x{10FEFF}";

    private static final int ESCAPE_BASE = 0x10FE00;
    private static final char ESCAPE_HIGH_SURROGATE = Character.highSurrogate(ESCAPE_BASE);
    private static final int PYTHON_ESCAPE_BASE = 0xDC00;

    private ByteText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String plain = new String(bytes, offset, length, UTF_8);
        if (plain.indexOf('\uFFFD') < 0 && plain.indexOf(ESCAPE_HIGH_SURROGATE) < 0) {
            return plain;
        }
        StringBuilder text = new StringBuilder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer valid = CharBuffer.allocate(length);
        while (in.hasRemaining()) {
            boolean isMalformed = decoder.decode(in, valid.clear(), true).isError();
            valid.flip().codePoints().forEach(codePoint -> append(text, codePoint));
            if (isMalformed) {
                appendByte(text, in.get());
            }
        }
        return text.toString();
    }

    public static byte[] encode(String text) {
        if (text.indexOf(ESCAPE_HIGH_SURROGATE) < 0) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints()
                .forEach(codePoint -> bytes.writeBytes(
                        isEscapedByte(codePoint, ESCAPE_BASE)
                                ? new byte[] {(byte) codePoint}
                                : Character.toString(codePoint).getBytes(UTF_8)));
        return bytes.toByteArray();
    }

    /** Converts Python's escapes for such bytes, the lone surrogates U+DC80 to U+DCFF, into this class's escapes. */
    public static String fromPython(String text) {
        if (text.codePoints().noneMatch(codePoint -> isEscapedByte(codePoint, PYTHON_ESCAPE_BASE))) {
            return text;
        }
        int[] points = text.codePoints()
                .map(codePoint -> isEscapedByte(codePoint, PYTHON_ESCAPE_BASE)
                        ? codePoint - PYTHON_ESCAPE_BASE + ESCAPE_BASE
                        : codePoint)
                .toArray();
        return new String(points, 0, points.length);
    }

    /**
     * Appends a character. An escape character in the input is itself escaped byte by byte, so that it survives the
     * round trip.
     */
    private static void append(StringBuilder text, int codePoint) {
        if (!isEscapedByte(codePoint, ESCAPE_BASE)) {
            text.appendCodePoint(codePoint);
            return;
        }
        for (byte each : Character.toString(codePoint).getBytes(UTF_8)) {
            appendByte(text, each);
        }
    }

    private static void appendByte(StringBuilder text, byte value) {
        text.appendCodePoint(ESCAPE_BASE + Byte.toUnsignedInt(value));
    }

    private static boolean isEscapedByte(int codePoint, int base) {
        return codePoint >= base + 0x80 && codePoint <= base + 0xFF;
    }
}
