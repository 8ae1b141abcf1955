package org.partita.core.mail;

import java.util.List;
import java.util.Objects;
import org.partita.core.json.PinnedFormat;
import org.partita.core.value.Text;

/**
 * A plain-text mail. The constructor makes its addresses and subject safe for headers, and its lines safe for SMTP.
 *
 * @param unaddressed intended recipients whose names cannot be turned into an address
 */
@PinnedFormat("database/mail")
public record Mail(List<String> to, String subject, List<String> lines, List<String> unaddressed) {
    private static final int MAX_SUBJECT_LENGTH = 200;
    private static final int MAX_LINE_LENGTH = 900;

    public Mail {
        to = to.stream().flatMap(name -> MailAddress.of(name).stream()).toList();
        unaddressed = Objects.requireNonNullElse(unaddressed, List.of());
        subject = Text.excerpt(subject, MAX_SUBJECT_LENGTH).replaceAll("[^ -~]", "?");
        lines = lines.stream().map(line -> Text.excerpt(line, MAX_LINE_LENGTH)).toList();
    }

    public Mail(List<String> to, String subject, List<String> lines) {
        this(to, subject, lines, List.of());
    }

    /** Creates a mail for names that have not been validated as addresses, such as a job owner's. */
    public static Mail toUncheckedNames(List<String> names, String subject, List<String> lines) {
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
