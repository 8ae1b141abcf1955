package org.partita.server.http.throttle;

/**
 * The kinds of request that are throttled separately, so that a user who floods the server with one kind can still send
 * the others.
 */
public enum RequestClass {
    /**
     * Reads cost the event loop the most. A read that is being sent keeps a page in memory, but does not count as
     * active.
     */
    READ("reads", 64, 8),
    /** Submissions mostly wait for a commit, which they share. */
    SUBMIT("submissions", 256, 256),
    /**
     * Even if each request has the most jobs allowed, one user's changes stay within the writer's limit on uncommitted
     * work.
     */
    CHANGE("changes", 32, 32);

    final String plural;
    /** How many of a user's requests may be open, which lasts until the last byte of the response. */
    final int maxOpen;
    /** How many of the open requests may be processed at once. */
    final int maxActive;

    RequestClass(String plural, int maxOpen, int maxActive) {
        this.plural = plural;
        this.maxOpen = maxOpen;
        this.maxActive = maxActive;
    }
}
