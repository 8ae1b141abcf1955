package org.partita.core.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Carries any bytes as text: variables, paths and arguments need not be UTF-8. A byte that is not stands as a character of private use,
 * U+10FE80 to U+10FEFF, which JSON and PostgreSQL take like any other.
 */
public final class ByteText {
    /** Those characters, as a range in a pattern. */
    public static final String RANGE = "\\x{10FE80}-\\x{10FEFF}";

    private static final int BASE = 0x10FE00;
    private static final char FIRST_HALF = Character.highSurrogate(BASE);
    private static final int PYTHON_BASE = 0xDC00;

    private ByteText() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String plain = new String(bytes, offset, length, UTF_8);
        if (plain.indexOf('\uFFFD') < 0 && plain.indexOf(FIRST_HALF) < 0) {
            return plain;
        }
        StringBuilder text = new StringBuilder();
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer valid = CharBuffer.allocate(length);
        while (in.hasRemaining()) {
            boolean isStuck = decoder.decode(in, valid.clear(), true).isError();
            valid.flip().codePoints().forEach(point -> append(text, point));
            if (isStuck) {
                appendByte(text, in.get());
            }
        }
        return text.toString();
    }

    public static byte[] encode(String text) {
        if (text.indexOf(FIRST_HALF) < 0) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        text.codePoints()
                .forEach(point -> bytes.writeBytes(
                        standsForByte(point, BASE)
                                ? new byte[] {(byte) point}
                                : Character.toString(point).getBytes(UTF_8)));
        return bytes.toByteArray();
    }

    /** Python spells such a byte as half a surrogate pair, U+DC80 to U+DCFF. */
    public static String fromPython(String text) {
        if (text.codePoints().noneMatch(point -> standsForByte(point, PYTHON_BASE))) {
            return text;
        }
        int[] points = text.codePoints()
                .map(point -> standsForByte(point, PYTHON_BASE) ? point - PYTHON_BASE + BASE : point)
                .toArray();
        return new String(points, 0, points.length);
    }

    /** One of those characters in the input goes as its own bytes, and so comes back as it was. */
    private static void append(StringBuilder text, int point) {
        if (!standsForByte(point, BASE)) {
            text.appendCodePoint(point);
            return;
        }
        for (byte each : Character.toString(point).getBytes(UTF_8)) {
            appendByte(text, each);
        }
    }

    private static void appendByte(StringBuilder text, byte value) {
        text.appendCodePoint(BASE + Byte.toUnsignedInt(value));
    }

    private static boolean standsForByte(int point, int base) {
        return point >= base + 0x80 && point <= base + 0xFF;
    }
}
