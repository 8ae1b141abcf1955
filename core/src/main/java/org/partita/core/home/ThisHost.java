package org.partita.core.home;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.function.Uncheck;

/** The name of the local machine, found without DNS. */
public final class ThisHost {
    private ThisHost() {}

    /** The kernel's host name, without its domain. */
    public static String name() {
        return Uncheck.get(() ->
                shortName(Files.readString(Path.of("/proc/sys/kernel/hostname")).strip()));
    }

    public static boolean hasName(String host) {
        return host.equalsIgnoreCase("localhost") || shortName(host).equalsIgnoreCase(name());
    }

    public static String shortName(String host) {
        return host.split("\\.", 2)[0];
    }
}
