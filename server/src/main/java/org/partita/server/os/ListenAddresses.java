package org.partita.server.os;

/** Chooses the local address that the server binds. */
public final class ListenAddresses {
    private static final String WILDCARD = "0.0.0.0";

    private ListenAddresses() {}

    /**
     * Returns an IP address as it is, and the wildcard address for a host name, because the name may resolve
     * differently here than on other hosts.
     */
    public static String bindAddressFor(String address) {
        return address.matches("[\\d.]+|.*:.*") ? address : WILDCARD;
    }
}
