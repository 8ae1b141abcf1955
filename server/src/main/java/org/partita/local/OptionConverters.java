package org.partita.local;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.partita.core.error.Refusal;
import org.partita.core.value.Size;
import org.partita.server.security.tls.CertificateFingerprint;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The picocli converters that validate option values before anything is started. */
final class OptionConverters {
    private OptionConverters() {}

    static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseIntInRange(0, 65_535, text);
        }
    }

    /** The count is limited because each node runs a JVM. */
    static final class NodeCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseIntInRange(1, 256, text);
        }
    }

    static final class CpuCount implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return parseIntInRange(1, 1_000_000, text);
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

    /** Converts a host name or IP address to the form that it has in a URL. */
    static final class Address implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            String bare = text.strip().replaceAll("^\\[(.*)]$", "$1");
            String host = bare.contains(":") ? "[" + bare + "]" : bare;
            return Optional.of(host)
                    .filter(each -> !each.matches("0\\.0\\.0\\.0|\\[[0:]*]"))
                    .flatMap(each -> url("https://" + each + ":1"))
                    .map(URI::getHost)
                    .orElseThrow(() -> new TypeConversionException(
                            "expected the IP address or the name that other hosts dial, without a port"));
        }
    }

    static final class SecureUrl implements ITypeConverter<URI> {
        @Override
        public URI convert(String text) {
            return url(text.strip().replaceFirst("/$", ""))
                    .orElseThrow(() -> new TypeConversionException(
                            "expected an https address with a port, as 'partita host invite' prints it"));
        }
    }

    static final class Fingerprint implements ITypeConverter<CertificateFingerprint> {
        @Override
        public CertificateFingerprint convert(String text) {
            return CertificateFingerprint.parse(text)
                    .orElseThrow(() -> new TypeConversionException("expected sha256: and 64 hexadecimal digits"));
        }
    }

    private static Optional<URI> url(String text) {
        try {
            return Optional.of(new URI(text).parseServerAuthority())
                    .filter(url -> text.equals("https://" + url.getHost() + ":" + url.getPort())
                            && url.getPort() > 0
                            && url.getPort() <= 65_535);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static int parseIntInRange(int min, int max, String text) {
        int number = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (number < min || number > max) {
            throw new TypeConversionException("expected a whole number from " + min + " to " + max);
        }
        return number;
    }
}
