package org.partita.server.mail;

import java.util.List;
import org.partita.core.mail.Mailing;
import org.partita.core.value.Text;

/** A plain message. Whatever it is made from, its addresses and subject are fit for headers and its lines for SMTP. */
public record Mail(List<String> to, String subject, List<String> lines) {
    private static final int LONGEST_SUBJECT = 200;
    private static final int LONGEST_LINE = 900;

    public Mail {
        to = to.stream().filter(Mailing.ADDRESS.asMatchPredicate()).toList();
        subject = Text.excerpt(subject, LONGEST_SUBJECT).replaceAll("[^ -~]", "?");
        lines = lines.stream().map(line -> Text.excerpt(line, LONGEST_LINE)).toList();
    }

    public String body() {
        return String.join("\n", lines) + "\n";
    }
}
