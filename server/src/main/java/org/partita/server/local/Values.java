package org.partita.server.local;

import org.partita.core.error.Refusal;
import org.partita.core.value.Size;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Checks the values of options before anything is started. */
final class Values {
    private Values() {}

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return between(0, 65_535, text);
        }
    }

    /** Each node costs a JVM. */
    static final class NodeCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return between(1, 256, text);
        }
    }

    static final class CpuCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return between(1, 1_000_000, text);
        }
    }

    static final class Memory implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            try {
                Size size = Size.parse(text);
                if (size.bytes() < Size.Unit.MB.bytes()) {
                    throw new TypeConversionException("expected at least 1mb, with its unit, such as 8gb");
                }
                return size.text();
            } catch (Refusal e) {
                throw new TypeConversionException(e.hint());
            }
        }
    }

    private static int between(int least, int most, String text) {
        int number = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (number < least || number > most) {
            throw new TypeConversionException("expected a whole number from " + least + " to " + most);
        }
        return number;
    }
}
