package org.partita.server.mail;

import java.io.IOException;
import java.time.Duration;

/** One way to hand mail over. It may block, and gives up after a time. */
interface Carrier {
    Duration PATIENCE = Duration.ofSeconds(30);

    void deliver(String from, Mail mail) throws IOException, InterruptedException;
}
