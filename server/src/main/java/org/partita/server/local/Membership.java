package org.partita.server.local;

/**
 * A home's part in a cluster of many hosts.
 *
 * @param address the server's, as in a URL
 * @param joined whether the server is another host's
 */
record Membership(String address, boolean joined) {}
