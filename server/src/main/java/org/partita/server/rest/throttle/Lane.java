package org.partita.server.rest.throttle;

/** Each kind of request has lines of its own, so a user who floods the server with one kind can still send the others. */
public enum Lane {
    /** A read costs the event loop most. One that is being sent holds a page of memory, but no turn. */
    READ("reads", 64, 8),
    /** These mostly wait for a commit, which they share. */
    SUBMIT("submissions", 256, 256),
    /** With the most jobs that one may submit, a user's changes stay within what the writer holds uncommitted. */
    CHANGE("changes", 32, 32);

    final String plural;
    /** How many of a user's requests may have begun, and not have been answered to the last byte. */
    final int places;
    /** How many of those may be worked on. */
    final int turns;

    Lane(String plural, int places, int turns) {
        this.plural = plural;
        this.places = places;
        this.turns = turns;
    }
}
