package org.partita.local;

/**
 * A home's membership in a cluster of many hosts.
 *
 * @param address the server's address, as written in a URL
 * @param joined whether the server runs on another host
 */
record ClusterMembership(String address, boolean joined) {}
