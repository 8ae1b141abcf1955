package org.partita.core.mail;

import java.util.List;
import java.util.Objects;
import org.partita.core.json.PinnedFormat;
import org.partita.core.value.Text;

/**
 * A plain message. Whatever it is made from, its addresses and subject are fit for headers and its lines for SMTP.
 *
 * @param unaddressed those who should get it too, but of whose names no address can be made
 */
@PinnedFormat("database/mail")
public record Mail(List<String> to, String subject, List<String> lines, List<String> unaddressed) {
    private static final int LONGEST_SUBJECT = 200;
    private static final int LONGEST_LINE = 900;

    public Mail {
        to = to.stream().flatMap(name -> MailAddress.of(name).stream()).toList();
        unaddressed = Objects.requireNonNullElse(unaddressed, List.of());
        subject = Text.excerpt(subject, LONGEST_SUBJECT).replaceAll("[^ -~]", "?");
        lines = lines.stream().map(line -> Text.excerpt(line, LONGEST_LINE)).toList();
    }

    public Mail(List<String> to, String subject, List<String> lines) {
        this(to, subject, lines, List.of());
    }

    /** For names that nobody has checked, such as an owner's. */
    public static Mail toNames(List<String> names, String subject, List<String> lines) {
        return new Mail(
                names,
                subject,
                lines,
                names.stream().filter(name -> MailAddress.of(name).isEmpty()).toList());
    }

    public String body() {
        return String.join("\n", lines) + "\n";
    }
}
