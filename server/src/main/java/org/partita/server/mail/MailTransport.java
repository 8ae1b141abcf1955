package org.partita.server.mail;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.partita.core.mail.Mail;

/** A way to hand a mail over for delivery. It may block, up to a timeout. */
interface MailTransport {
    Duration TIMEOUT = Duration.ofSeconds(30);

    /**
     * Returns the reason for each recipient that was refused while the others were accepted, or that can never be
     * accepted.
     */
    Map<String, String> deliver(String from, Mail mail) throws IOException, InterruptedException;
}
