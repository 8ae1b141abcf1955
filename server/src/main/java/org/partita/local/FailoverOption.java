package org.partita.local;

import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The --failover option, which names a cluster's other servers. */
final class FailoverOption {
    @Option(
            names = "--failover",
            paramLabel = "URL,...",
            description =
                    "The cluster's other servers, as https://HOST:PORT, or none. A change restarts this host's daemons, and no job.")
    private @Nullable String text;

    /** Returns null if the option was not given. */
    @Nullable
    List<URI> urls() {
        if (text == null) {
            return null;
        }
        try {
            return text.strip().equalsIgnoreCase("none")
                    ? List.of()
                    : Stream.of(text.strip().split("[,\\s]+"))
                            .map(new OptionConverters.SecureUrl()::convert)
                            .distinct()
                            .toList();
        } catch (TypeConversionException e) {
            throw new FatalException("--failover takes addresses of the form https://HOST:PORT, or none", e);
        }
    }
}
