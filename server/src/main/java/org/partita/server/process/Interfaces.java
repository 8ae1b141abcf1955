package org.partita.server.process;

/** This machine's network interfaces. */
public final class Interfaces {
    private static final String ALL = "0.0.0.0";

    private Interfaces() {}

    /** Where to listen to be reached at an address. What a name resolves to here need not be what other hosts dial. */
    public static String boundFor(String address) {
        return address.matches("[\\d.]+|.*:.*") ? address : ALL;
    }
}
