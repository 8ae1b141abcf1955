package org.partita.core.home;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name of the local machine, found without DNS. */
public final class ThisHost {
    private ThisHost() {}

    /** The kernel's host name, without its domain. */
    public static String name() {
        try {
            return shortName(
                    Files.readString(Path.of("/proc/sys/kernel/hostname")).strip());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static boolean hasName(String host) {
        return host.equalsIgnoreCase("localhost") || shortName(host).equalsIgnoreCase(name());
    }

    public static String shortName(String host) {
        return host.split("\\.", 2)[0];
    }
}
