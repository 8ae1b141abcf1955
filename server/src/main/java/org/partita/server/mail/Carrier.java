package org.partita.server.mail;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.partita.core.mail.Mail;

/** One way to hand mail over. It may block, and gives up after a time. */
interface Carrier {
    Duration PATIENCE = Duration.ofSeconds(30);

    /** Returns why, for each recipient whom it did not take although it took the others, or will never take. */
    Map<String, String> deliver(String from, Mail mail) throws IOException, InterruptedException;
}
