package org.partita.tests.ensemble;

/** A process that dials the server. */
interface Daemon {
    void dial(Head head);

    /** Its latest connection. */
    Wire<?, ?> wire();

    /** It loses its memory and starts again, and has yet to dial. */
    void crash();
}
